package install

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"golang.org/x/crypto/ssh"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"slipway/internal/installconfig"
)

// PullSecretFrom returns a pull secret that was given as its JSON, or as a file's name.
func PullSecretFrom(given string) (string, error) {
	if given == "" || strings.HasPrefix(given, "{") {
		return given, nil
	}
	return readCredential(given)
}

// SSHKeyFrom returns public keys that were given as their text, or as a file's name.
func SSHKeyFrom(given string) (string, error) {
	if _, _, _, _, err := ssh.ParseAuthorizedKey([]byte(given)); given == "" || err == nil {
		return given, nil
	}
	return readCredential(given)
}

// readCredential never quotes the name, which may be a secret that was badly pasted.
func readCredential(name string) (string, error) {
	// No shell has seen what was typed into a form.
	if rest, found := strings.CutPrefix(name, "~/"); found {
		home, err := os.UserHomeDir()
		if err != nil {
			return "", err
		}
		name = filepath.Join(home, rest)
	}
	text, err := readText(name, installconfig.MaxSize)
	if failure, ok := errors.AsType[*fs.PathError](err); ok {
		return "", fmt.Errorf("this is neither the text itself nor a file that can be read (%w)", failure.Err)
	}
	if err == nil && len(bytes.TrimSpace(text)) == 0 {
		return "", errors.New("that file is empty; name another")
	}
	return strings.ReplaceAll(string(text), "\r\n", "\n"), err
}

// readText reads a file that the user named, which an editor may have given a byte-order mark.
func readText(path string, limit int) ([]byte, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	text, err := io.ReadAll(io.LimitReader(transform.NewReader(file, unicode.BOMOverride(transform.Nop)), int64(limit)+1))
	if len(text) > limit {
		return nil, fmt.Errorf("%s is larger than the limit of %d MiB", path, limit>>20)
	}
	return text, err
}
