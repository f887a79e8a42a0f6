package form

import "golang.org/x/sys/unix"

// discardInput drops what has been typed and not yet read, as tcflush does.
func discardInput(terminal int) error {
	return unix.IoctlSetPointerInt(terminal, unix.TIOCFLUSH, unix.TCIFLUSH)
}
