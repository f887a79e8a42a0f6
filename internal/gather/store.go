package gather

import (
	"archive/tar"
	"errors"
	"fmt"
	"io"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/klauspost/compress/gzip"

	"slipway/internal/gather/bundle"
)

// The most that is taken from one source, after decompression.
const (
	largestLog      = 512 << 20
	largestDocument = 64 << 20
	largestTree     = 1 << 30
)

// store is the only way into the bundle, and redacts all that passes. It notes what goes wrong.
func (r *run) store(name string, content io.Reader) {
	inner, compressed := strings.CutSuffix(name, ".gz")
	if compressed {
		unzipped, err := gzip.NewReader(content)
		if err != nil {
			r.note(Missing, name, err)
			return
		}
		content = unzipped
	}
	fill := func(dst io.Writer) error { return r.redactor.Copy(dst, capped(content, largestLog)) }
	if isDocument(inner) {
		fill = func(dst io.Writer) error { return r.copyDocument(dst, content) }
	}
	if compressed {
		fill = bundle.Compressed(fill)
	}
	size, err := r.bundle.Add(r.redactor.String(name), fill)
	if err != nil && size == 0 {
		r.note(Missing, name, err)
		return
	}
	r.ledger.stored(size)
	r.note(Incomplete, name, err)
}

// isDocument reports whether a file may have a structure. The rendered assets have names of all kinds.
func isDocument(name string) bool {
	return strings.Contains(name, renderedAssets) || slices.Contains([]string{".json", ".yaml", ".yml", ".ign", ".inspect"}, path.Ext(name))
}

// copyDocument writes nothing of one that was cut short, since its structure cannot be known.
func (r *run) copyDocument(dst io.Writer, content io.Reader) error {
	data, err := io.ReadAll(capped(content, largestDocument))
	if err != nil {
		return err
	}
	r.parsing.Lock()
	data, err = r.redactor.Document(data)
	r.parsing.Unlock()
	if err == nil {
		_, err = dst.Write(data)
	}
	return err
}

// storeTree stores the regular files of a .tar.gz in a directory, which may be the archive's top. No input at all is an empty tree.
func (r *run) storeTree(dir string, archive io.Reader) error {
	unzipped, err := gzip.NewReader(archive)
	if errors.Is(err, io.EOF) {
		return nil
	} else if err != nil {
		return err
	}
	content := capped(unzipped, largestTree)
	for files := tar.NewReader(content); ; {
		switch header, err := files.Next(); {
		case errors.Is(err, io.EOF):
			// The command's exit status comes last.
			_, err = io.Copy(io.Discard, content)
			return err
		case err != nil:
			return err
		case header.Typeflag == tar.TypeReg && filepath.IsLocal(header.Name):
			r.store(path.Join(dir, strings.TrimPrefix(header.Name, dir+"/")), files)
		}
	}
}

// capped fails once a reader has given more than a limit.
func capped(r io.Reader, limit int64) io.Reader { return &cappedReader{r: r, limit: limit} }

type cappedReader struct {
	r           io.Reader
	read, limit int64
}

func (c *cappedReader) Read(data []byte) (int, error) {
	if c.read > c.limit {
		return 0, fmt.Errorf("it is larger than the limit of %d MiB", c.limit>>20)
	}
	n, err := c.r.Read(data)
	c.read += int64(n)
	return n, err
}
