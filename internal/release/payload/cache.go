package payload

import (
	"encoding/json"
	"log/slog"
	"os"
	"path/filepath"
	"strings"
)

// The cache has a file for each digest. A digest's content never changes, so
// nothing expires, and a file that is torn or damaged is simply read again.

func cachePath(digest string) (string, error) {
	dir, err := os.UserCacheDir()
	return filepath.Join(dir, "slipway", "releases", strings.Replace(digest, ":", "-", 1)+".json"), err
}

func cached(digest string) (payload Payload, found bool) {
	path, err := cachePath(digest)
	if err != nil {
		return Payload{}, false
	}
	data, err := os.ReadFile(path)
	found = err == nil && json.Unmarshal(data, &payload) == nil && payload.Digest == digest
	return payload, found
}

func keep(payload Payload) {
	if err := writeCache(payload); err != nil {
		slog.Debug("The release will be read again next time: " + err.Error())
	}
}

func writeCache(payload Payload) error {
	path, err := cachePath(payload.Digest)
	if err != nil {
		return err
	}
	data, err := json.Marshal(payload)
	if err != nil {
		return err
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	return os.WriteFile(path, data, 0o600)
}
