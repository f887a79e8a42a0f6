// Package bundle writes a .tar.gz from many streams at once.
//
// A tar header states its file's size, so each file is first compressed into a spool of
// its own. The spools are then joined as they are: gzip members in a row are one gzip stream.
package bundle

import (
	"archive/tar"
	"bufio"
	"cmp"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"sync"
	"time"

	"github.com/klauspost/compress/gzip"
)

const blockSize = 512

// Writer is safe for concurrent use.
type Writer struct {
	top     string
	started time.Time

	mu   sync.Mutex
	file *os.File
	err  error // the first failure to write
}

// Create starts a bundle in a directory, under openshift-install's name for one. Only its owner can read it.
func Create(dir string, now time.Time) (*Writer, error) {
	for stamp := now; ; stamp = stamp.Add(time.Second) {
		top := "log-bundle-" + stamp.Format("20060102150405")
		file, err := os.OpenFile(filepath.Join(dir, top+".tar.gz"), os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
		if err == nil {
			return &Writer{top: top, started: now.Truncate(time.Second), file: file}, nil
		} else if !errors.Is(err, fs.ErrExist) {
			return nil, fmt.Errorf("cannot write a log bundle: %w", err)
		}
	}
}

// Path is the bundle's own.
func (w *Writer) Path() string { return w.file.Name() }

// Add stores what fill writes as a file, and returns its size with fill's error.
// If fill fails, what it wrote is kept, unless that is nothing. Close reports a failure of the disk.
func (w *Writer) Add(name string, fill func(io.Writer) error) (int64, error) {
	if !filepath.IsLocal(name) {
		return 0, errors.New("its name leads out of the bundle")
	}
	spool, err := w.newSpool()
	if err != nil {
		return 0, w.locked(func() error { return err })
	}
	defer spool.Close()
	var content counter
	var fillErr error
	err = compress(spool, func(member io.Writer) error {
		fillErr = fill(io.MultiWriter(member, &content))
		_, err := member.Write(make([]byte, -content&(blockSize-1)))
		return err
	})
	if err == nil && fillErr != nil && content == 0 {
		return 0, fillErr
	}
	diskErr := w.locked(func() error {
		if err != nil {
			return err
		}
		return w.join(name, int64(content), spool)
	})
	return int64(content), cmp.Or(diskErr, fillErr)
}

// newSpool makes a file without a name, so that none is left however we end. It is beside the bundle, since /tmp may be memory.
func (w *Writer) newSpool() (*os.File, error) {
	spool, err := os.CreateTemp(filepath.Dir(w.Path()), ".spool")
	if err != nil {
		return nil, err
	}
	return spool, os.Remove(spool.Name())
}

func (w *Writer) join(name string, size int64, spool *os.File) error {
	header := &tar.Header{Name: path.Join(w.top, name), Size: size, Mode: 0o600, ModTime: w.started, Format: tar.FormatPAX}
	if err := compress(w.file, func(member io.Writer) error { return tar.NewWriter(member).WriteHeader(header) }); err != nil {
		return err
	}
	if _, err := spool.Seek(0, io.SeekStart); err != nil {
		return err
	}
	_, err := io.Copy(w.file, spool)
	return err
}

// Close ends the archive.
func (w *Writer) Close() error {
	err := w.locked(func() error {
		return compress(w.file, func(member io.Writer) error { return tar.NewWriter(member).Close() })
	})
	if err = cmp.Or(err, w.file.Close()); err != nil {
		return fmt.Errorf("the log bundle %s is cut short: %w", w.Path(), err)
	}
	return nil
}

// locked writes, unless an earlier write has failed.
func (w *Writer) locked(write func() error) error {
	w.mu.Lock()
	defer w.mu.Unlock()
	if w.err == nil {
		w.err = write()
	}
	return w.err
}

// Compressed has what fill writes gzipped, for a file that is named so.
func Compressed(fill func(io.Writer) error) func(io.Writer) error {
	return func(dst io.Writer) error { return compress(dst, fill) }
}

var compressors = sync.Pool{New: func() any { return gzip.NewWriter(nil) }}

// compress writes one gzip member, which is whole even if fill fails.
func compress(dst io.Writer, fill func(io.Writer) error) error {
	member := compressors.Get().(*gzip.Writer)
	defer compressors.Put(member)
	buffered := bufio.NewWriterSize(dst, 32<<10)
	member.Reset(buffered)
	return cmp.Or(fill(member), member.Close(), buffered.Flush())
}

type counter int64

func (c *counter) Write(data []byte) (int, error) {
	*c += counter(len(data))
	return len(data), nil
}
