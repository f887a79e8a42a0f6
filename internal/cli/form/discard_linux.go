package form

import "golang.org/x/sys/unix"

// discardInput drops what has been typed and not yet read, as tcflush does.
func discardInput(terminal int) error {
	return unix.IoctlSetInt(terminal, unix.TCFLSH, unix.TCIFLUSH)
}
