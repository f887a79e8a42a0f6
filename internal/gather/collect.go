package gather

import (
	"bytes"
	"context"
	"io"
	"sync"

	"slipway/internal/gather/remote"
)

// source is a command, and what becomes of its output.
type source struct {
	remote.Command
	// path is where the output goes in the bundle.
	path string
	form form
	// bulky gives it more time.
	bulky bool
	// leadsTo, if set, reads the output for further sources.
	leadsTo func(output []byte) ([]source, error)
}

type form int

const (
	// oneFile is stored under the source's path.
	oneFile form = iota
	// tree is a .tar.gz, whose files are stored below the path.
	tree
	// listing is only read for further sources, which belong below the path.
	listing
)

func (r *run) collectAll(ctx context.Context, shell *remote.Shell, visit *activity, sources []source) {
	visit.count(0, len(sources))
	var all sync.WaitGroup
	for _, s := range sources {
		all.Go(func() {
			further := r.collect(ctx, shell, s)
			visit.count(1, 0)
			r.collectAll(ctx, shell, visit, further)
		})
	}
	all.Wait()
}

// collect runs one source, and returns those that it leads to.
func (r *run) collect(ctx context.Context, shell *remote.Shell, s source) (further []source) {
	limit := r.Limits.Source
	if s.bulky {
		limit = r.Limits.Bulk
	}
	err := shell.Run(ctx, s.Command, limit, func(output io.Reader) error {
		switch {
		case s.form == tree:
			r.note(Incomplete, s.path, r.storeTree(s.path, output))
			return nil
		case s.leadsTo == nil:
			r.store(s.path, output)
			return nil
		}
		text, err := io.ReadAll(capped(output, largestDocument))
		if err != nil {
			return err
		}
		if s.form == oneFile {
			r.store(s.path, bytes.NewReader(text))
		}
		further, err = s.leadsTo(text)
		return err
	})
	r.note(Missing, s.path, err)
	return further
}
