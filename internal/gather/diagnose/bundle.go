package diagnose

import (
	"archive/tar"
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/klauspost/compress/gzip"
)

const (
	// maxBytes limits what a bundle decompresses to, with the compressed logs inside it.
	maxBytes = 4 << 30
	maxFiles = 100_000
	// maxDamaged is how many unreadable files are named.
	maxDamaged = 10
)

var (
	errTooLarge  = fmt.Errorf("it holds more than %d GiB or %d files, which is the most that is analysed", maxBytes>>30, maxFiles)
	errNoArchive = errors.New("it is not a gzipped tar archive")
)

// readBundle reads the files that some rule needs. Damage is noted, and is no error once a file has been found.
func (a *analysis) readBundle(ctx context.Context, bundle io.Reader, limit int64) error {
	inflated, err := gzip.NewReader(bufio.NewReaderSize(bundle, 64<<10))
	if err != nil {
		return errNoArchive
	}
	left := &budget{ctx: ctx, bytes: limit}
	stream := left.meter(inflated)
	archive := tar.NewReader(io.MultiReader(stream, pastTheEnd{}))
	last := ""
	for files := 0; ; files++ {
		header, err := archive.Next()
		if errors.Is(err, io.EOF) {
			_, err = io.Copy(io.Discard, stream) // The checksum comes last.
		}
		switch {
		case left.err() != nil:
			return left.err()
		case err != nil && files == 0:
			return errNoArchive
		case err != nil:
			a.damage = append(a.damage, fmt.Sprintf("The bundle is cut short or damaged at %s. This is from what could be read; "+
				"the rest may have shown other causes, or a recovery.", printable(last)))
			return nil //nolint:nilerr // What was read is still worth a report.
		case header == nil:
			return nil
		case files == maxFiles || header.Size > left.bytes:
			return errTooLarge
		}
		last = header.Name
		a.readEntry(header, archive, left)
	}
}

// pastTheEnd is reached only if an archive lacks its closing blocks, which archive/tar would let pass.
type pastTheEnd struct{}

func (pastTheEnd) Read([]byte) (int, error) { return 0, io.ErrUnexpectedEOF }

func (a *analysis) readEntry(header *tar.Header, contents io.Reader, left *budget) {
	f, wanted := classify(header.Name)
	if !wanted || header.Typeflag != tar.TypeReg || header.Size == 0 {
		return
	}
	// A sparse file's holes are not in the stream, but take time to read.
	defer func(most int64) { left.bytes = min(left.bytes, most) }(left.bytes - header.Size)

	var err error
	if strings.HasSuffix(header.Name, ".gz") {
		contents, err = gzip.NewReader(contents)
		contents = left.meter(contents)
	}
	if err == nil {
		err = a.readFile(f, contents)
	}
	if err != nil && len(a.damage) < maxDamaged {
		a.damage = append(a.damage, f.name+" could not be read to its end.")
	}
}

// budget stops its readers once they have read too much between them, or the context has ended.
type budget struct {
	ctx   context.Context
	bytes int64
}

func (b *budget) err() error {
	if b.bytes < 0 {
		return errTooLarge
	}
	return b.ctx.Err()
}

func (b *budget) meter(r io.Reader) io.Reader { return metered{r, b} }

type metered struct {
	reader io.Reader
	budget *budget
}

func (m metered) Read(p []byte) (int, error) {
	if err := m.budget.err(); err != nil {
		return 0, err
	}
	n, err := m.reader.Read(p)
	m.budget.bytes -= int64(n)
	return n, err
}
