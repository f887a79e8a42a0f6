package image

import (
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
)

// WriteFile puts a file into the image, with the directories above it.
func (i Image) WriteFile(path string, mode fs.FileMode, contents []byte) error {
	if err := os.MkdirAll(filepath.Dir(i.Path(path)), 0o755); err != nil {
		return err
	}
	return os.WriteFile(i.Path(path), contents, mode)
}

// Clone makes a cheap copy of one of the image's directories. Files are hard
// links, except for containerd's databases, the only ones that change in place.
func (i Image) Clone(directory, destination string) error {
	source := i.Path(directory)
	return fs.WalkDir(os.DirFS(source), ".", func(path string, entry fs.DirEntry, err error) error {
		if err != nil {
			return err
		}
		from, to := filepath.Join(source, path), filepath.Join(destination, path)
		switch {
		case entry.IsDir():
			info, err := entry.Info()
			if err != nil {
				return err
			}
			// Mkdir alone would lose the sticky bit of an image's /tmp.
			return errors.Join(os.Mkdir(to, 0o700), os.Chmod(to, info.Mode()))
		case filepath.Ext(path) == ".db":
			return CopyFile(from, to, 0o600)
		default:
			return os.Link(from, to)
		}
	})
}

// CopyFile makes a new file with the contents of another.
func CopyFile(from, to string, mode fs.FileMode) error {
	source, err := os.Open(from)
	if err != nil {
		return err
	}
	defer source.Close()
	return create(to, mode, source)
}

func create(path string, mode fs.FileMode, contents io.Reader) error {
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, mode)
	if err != nil {
		return err
	}
	_, err = io.Copy(file, contents)
	return errors.Join(err, file.Close())
}
