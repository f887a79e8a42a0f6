package workdir

import (
	"bytes"
	"errors"
	"io/fs"
	"os"
	"strings"
)

// content is what a file holds. A nil *content stands for no file.
type content struct {
	data []byte
	mode fs.FileMode
}

var errNotRegular = errors.New("it is not a regular file")

// readFile reads a regular file, following links. Reading a pipe might never end.
func readFile(name string) (*content, error) {
	info, err := os.Stat(name)
	if err != nil {
		return nil, err
	}
	if !info.Mode().IsRegular() {
		return nil, errNotRegular
	}
	data, err := os.ReadFile(name)
	if err != nil {
		return nil, err
	}
	return &content{data, info.Mode().Perm()}, nil
}

// replacement returns the content that takes c's place. It keeps the mode that the
// user chose, unless it is secret.
func (c *content) replacement(data []byte, secret bool) *content {
	switch {
	case secret:
		return &content{data, privateMode}
	case c == nil:
		return &content{data, publicMode}
	default:
		return &content{data, c.mode}
	}
}

func (c *content) same(other *content) bool {
	if c == nil || other == nil {
		return c == other
	}
	return bytes.Equal(c.data, other.data)
}

func (c *content) digest() string {
	if c == nil {
		return ""
	}
	return digest(c.data)
}

func within(path, dir string) bool { return strings.HasPrefix(path, dir+"/") }
