package cli

import (
	"log/slog"
	"os"
	"path/filepath"
	"sync"

	"slipway/internal/install"
	"slipway/internal/workdir"
)

// fileLog logs everything to an install directory's file.
func fileLog(dir string) lineHandler {
	return lineHandler{out: newLogFile(filepath.Join(dir, install.LogName)), level: slog.LevelDebug, format: fileLine}
}

// logFile appends to a file that only its owner can read, which it creates at the first write.
type logFile func() (*os.File, error)

func newLogFile(path string) logFile {
	return sync.OnceValues(func() (*os.File, error) {
		file, err := os.OpenFile(path, os.O_WRONLY|os.O_APPEND|os.O_CREATE, 0o600)
		if err != nil {
			return nil, err
		}
		workdir.InheritOwner(path)
		// The name may be a link to a device, whose mode is not ours to change.
		if info, err := file.Stat(); err != nil || !info.Mode().IsRegular() {
			return file, err
		}
		// openshift-install leaves its log readable by all.
		return file, file.Chmod(0o600)
	})
}

func (open logFile) Write(text []byte) (int, error) {
	file, err := open()
	if err != nil {
		return 0, err
	}
	return file.Write(text)
}
