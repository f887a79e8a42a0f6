package install

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"golang.org/x/crypto/ssh"

	"slipway/internal/installconfig"
	"slipway/internal/installconfig/starter"
)

// AnswerOf reads the file that an answer names, if it is of a kind that can.
func AnswerOf(question starter.Question, typed string) (string, error) {
	switch typed = strings.TrimSpace(typed); question.Flag {
	case starter.PullSecret:
		return pullSecretFrom(typed)
	case starter.SSHKey:
		return sshKeyFrom(typed)
	default:
		return typed, nil
	}
}

// pullSecretFrom returns a pull secret that was given as its JSON, or as a file's name.
func pullSecretFrom(given string) (string, error) {
	if given == "" || strings.HasPrefix(given, "{") {
		return given, nil
	}
	return readCredential(given)
}

// sshKeyFrom returns public keys that were given as their text, or as a file's name.
func sshKeyFrom(given string) (string, error) {
	if _, _, _, _, err := ssh.ParseAuthorizedKey([]byte(given)); given == "" || err == nil {
		return given, nil
	}
	return readCredential(given)
}

// readCredential never quotes the name, which may be a secret that was badly pasted.
func readCredential(name string) (string, error) {
	name, err := ExpandHome(name)
	if err != nil {
		return "", err
	}
	text, err := readText(name, installconfig.MaxSize)
	if failure, ok := errors.AsType[*fs.PathError](err); ok {
		return "", fmt.Errorf("this is neither the text itself nor a file that can be read (%w); check the path", failure.Err)
	}
	if err == nil && len(bytes.TrimSpace(text)) == 0 {
		return "", errors.New("that file is empty; name another")
	}
	return strings.ReplaceAll(string(text), "\r\n", "\n"), err
}

// ExpandHome does for a path what no shell does in a form, or after the = of a flag.
func ExpandHome(path string) (string, error) {
	if path != "~" && !strings.HasPrefix(path, "~/") {
		return path, nil
	}
	home, err := os.UserHomeDir()
	if err != nil {
		return "", errors.New("~ means nothing without $HOME; write the whole path")
	}
	return filepath.Join(home, path[1:]), nil
}
