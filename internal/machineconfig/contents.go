package machineconfig

import (
	"bytes"
	"compress/gzip"
	"crypto/sha256"
	"crypto/sha512"
	"encoding/hex"
	"fmt"
	"hash"
	"io"
	"net/url"
	"strings"

	"github.com/coreos/ignition/v2/config/v3_5/types"
	"github.com/vincent-petithory/dataurl"
)

// MaxContentSize is the most bytes that a MachineConfig's files may hold together, once they are decompressed.
const MaxContentSize = 64 << 20

// contentError is why a file's contents cannot be read. It quotes none of them.
type contentError struct{ field, problem, fix string }

func (e *contentError) Error() string { return e.field + " " + e.problem + "; " + e.fix }

var errTooLarge = &contentError{
	"contents.source", fmt.Sprintf("expands past the limit of %d MiB for one MachineConfig's files", MaxContentSize>>20), "deliver this much in an image",
}

// byteCount is a writer that only counts.
type byteCount int

func (n *byteCount) Write(data []byte) (int, error) {
	*n += byteCount(len(data))
	return len(data), nil
}

// Contents returns the bytes of a file, decoded, decompressed and checked against its hash.
func Contents(file types.File) ([]byte, error) {
	var contents bytes.Buffer
	if err := copyContents(&contents, file.Contents); err != nil {
		return nil, err
	}
	return contents.Bytes(), nil
}

var hashes = map[string]func() hash.Hash{"sha256": sha256.New, "sha512": sha512.New}

func copyContents(to io.Writer, contents types.Resource) *contentError {
	data, fault := decodeSource(valueOf(contents.Source))
	if fault != nil {
		return fault
	}
	function, want, _ := strings.Cut(valueOf(contents.Verification.Hash), "-")
	var digest hash.Hash
	if newHash, known := hashes[function]; known {
		digest = newHash()
		to = io.MultiWriter(to, digest)
	}
	if fault := decompress(to, data, valueOf(contents.Compression)); fault != nil {
		return fault
	}
	if digest != nil && !strings.EqualFold(want, hex.EncodeToString(digest.Sum(nil))) {
		return &contentError{"contents.verification.hash", "does not match the contents", "give the hash of the decompressed contents, or remove it"}
	}
	return nil
}

func decodeSource(source string) ([]byte, *contentError) {
	if source == "" {
		return nil, nil
	}
	fault := func(problem, fix string) ([]byte, *contentError) {
		return nil, &contentError{"contents.source", problem, fix}
	}
	if !strings.HasPrefix(source, "data:") {
		return fault("is not a data: URL, and nodes fetch nothing for a MachineConfig", "write data:;base64, and then the output of base64 -w0")
	}
	// Ignition puts a source through both parsers, and only the first refuses line breaks.
	_, syntaxErr := url.Parse(source)
	decoded, err := dataurl.DecodeString(source)
	switch header, _, _ := strings.Cut(source, ","); {
	case syntaxErr == nil && err == nil:
		return decoded.Data, nil
	case strings.Contains(source, "$(") || strings.Contains(source, "${") || strings.Contains(source, "{{"):
		return fault("holds a variable or command that was never substituted, so it is not base64", "put the encoded contents in its place")
	case strings.ContainsAny(source, " \t\r\n"):
		return fault("holds spaces or line breaks", "encode the contents with base64 -w0, and keep them on one line")
	case strings.HasSuffix(header, ";base64"):
		return fault("is not base64", "encode the contents again with base64 -w0")
	default:
		return fault("is not a valid data: URL", "percent-encode the text after data:, or use data:;base64,")
	}
}

func decompress(to io.Writer, data []byte, compression string) *contentError {
	var from io.Reader = bytes.NewReader(data)
	var size int64
	var err error
	if compression == "gzip" {
		from, err = gzip.NewReader(from)
	}
	if err == nil {
		size, err = io.Copy(to, io.LimitReader(from, MaxContentSize+1))
	}
	switch {
	case err != nil:
		return &contentError{"contents.compression", "is gzip, but the source is not whole gzip data", "compress the contents before encoding them, or remove it"}
	case size > MaxContentSize:
		return errTooLarge
	default:
		return nil
	}
}

func valueOf[T any](pointer *T) (value T) {
	if pointer != nil {
		value = *pointer
	}
	return value
}
