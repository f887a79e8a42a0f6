package cli

import (
	"cmp"
	"log/slog"
	"os"

	"golang.org/x/sys/unix"
	"golang.org/x/term"

	"slipway/internal/progress"
)

// console logs to standard error, in the form for whoever reads it.
func console(level slog.Leveler) lineHandler {
	fd := int(os.Stderr.Fd())
	switch {
	case !term.IsTerminal(fd):
		return lineHandler{out: lastingStderr(), level: level, format: pipeLine}
	case os.Getenv("TERM") == "dumb":
		return lineHandler{out: os.Stderr, level: level, format: plainLine}
	}
	board := progress.Show(os.Stderr, func() (int, int) {
		width, height, _ := term.GetSize(fd) // A terminal may not know its size.
		return cmp.Or(width, 80), cmp.Or(height, 24)
	})
	if os.Getenv("NO_COLOR") != "" {
		return lineHandler{out: board, level: level, format: plainLine}
	}
	return lineHandler{out: board, level: level, format: colouredLine}
}

// lastingStderr lets the work outlast the reader of its log, such as a tee that Ctrl-C has ended.
// Go ends a program that writes to a broken pipe, but only by the descriptors 1 and 2.
func lastingStderr() *os.File {
	fd, err := unix.FcntlInt(os.Stderr.Fd(), unix.F_DUPFD_CLOEXEC, 3)
	if err != nil {
		return os.Stderr
	}
	return os.NewFile(uintptr(fd), os.Stderr.Name())
}
