package azuretest

import (
	"bufio"
	"bytes"
	"encoding/base64"
	"errors"
	"fmt"
	"io"
	"net/http"
	"os"
	"os/exec"
	"regexp"
	"sync"
	"testing"
	"time"

	"slipway/internal/testutil"
)

// All containers of all servers are kept in one of Azurite's accounts.
const backingAccount = "backing"

var backingKey = []byte("the key of the backing account")

// backend is a running Azurite.
type backend struct {
	address string
	// lifeline keeps it running. It closes when this process ends, however that happens.
	lifeline io.Closer
	// made holds a function for each container that makes it once.
	made sync.Map
}

// NeedBlobs starts Azurite, which the test binary then shares. Tests that reach blob storage call it first.
func NeedBlobs(tb testing.TB) {
	tb.Helper()
	testutil.Program(tb, "azurite-blob")
	if _, err := azurite(); err != nil {
		tb.Fatal(err)
	}
}

var azurite = sync.OnceValues(func() (*backend, error) {
	const script = `exec 3<&0
azurite-blob --blobHost 127.0.0.1 --blobPort 0 --inMemoryPersistence --skipApiVersionCheck --disableTelemetry --silent 2>&1 &
exec >&- ; read -r _ <&3; kill -9 $!`
	command := exec.Command("sh", "-c", script)
	command.Dir = os.TempDir()
	command.Env = append(os.Environ(), "AZURITE_ACCOUNTS="+backingAccount+":"+base64.StdEncoding.EncodeToString(backingKey))
	lifeline, inErr := command.StdinPipe()
	output, outErr := command.StdoutPipe()
	if err := errors.Join(inErr, outErr, command.Start()); err != nil {
		return nil, err
	}
	listening, said := regexp.MustCompile(`listens on http://(127\.0\.0\.1:\d+)`), ""
	for lines := bufio.NewScanner(output); lines.Scan(); said += lines.Text() + "\n" {
		if match := listening.FindStringSubmatch(lines.Text()); match != nil {
			return &backend{address: match[1], lifeline: lifeline}, nil
		}
	}
	return nil, fmt.Errorf("Azurite did not start:\n%s", said)
})

// direct has no proxy, and keeps no connection that Azurite might close just as it is used.
var direct = &http.Transport{DisableKeepAlives: true, DisableCompression: true}

func (b *backend) url(path string) string {
	return "http://" + b.address + "/" + backingAccount + "/" + path
}

// call makes a request of our own, and returns the body of its answer.
func (b *backend) call(method, path string, header http.Header, body []byte) ([]byte, error) {
	r, err := http.NewRequest(method, b.url(path), bytes.NewReader(body))
	if err != nil {
		return nil, err
	}
	if header != nil {
		r.Header = header
	}
	r.Header.Set("X-Ms-Version", "2025-01-05")
	r.Header.Set("X-Ms-Date", time.Now().UTC().Format(http.TimeFormat))
	r.Header.Set("Authorization", sharedKey(r, backingAccount, backingKey))
	response, err := direct.RoundTrip(r)
	if err != nil {
		return nil, err
	}
	defer response.Body.Close()
	if response.StatusCode >= http.StatusBadRequest {
		return nil, refuse(response.StatusCode, response.Header.Get("X-Ms-Error-Code"), "Blob storage answered %s.", response.Status)
	}
	return io.ReadAll(response.Body)
}

// open makes a container when it is first used.
func (b *backend) open(container string) error {
	once, _ := b.made.LoadOrStore(container, sync.OnceValue(func() error {
		if container == imageContainer {
			return b.publishDisk()
		}
		_, err := b.call(http.MethodPut, container+"?restype=container", nil, nil)
		return err
	}))
	return once.(func() error)()
}
