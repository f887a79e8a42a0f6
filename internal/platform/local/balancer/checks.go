package balancer

import (
	"context"
	"crypto/tls"
	"errors"
	"io"
	"net/http"
)

// HTTPS makes a check that passes when a path answers 200.
func HTTPS(dial DialFunc, path string) Check {
	client := &http.Client{Transport: &http.Transport{
		DialContext: dial,
		// The check sends nothing secret, and clients verify the backend for themselves.
		TLSClientConfig: &tls.Config{InsecureSkipVerify: true},
	}}
	return func(ctx context.Context, address string) error {
		request, err := http.NewRequestWithContext(ctx, http.MethodGet, "https://"+address+path, nil)
		if err != nil {
			return err
		}
		response, err := client.Do(request)
		if err != nil {
			return err
		}
		defer response.Body.Close()
		// Reading to the end keeps the connection for the next check.
		if _, err := io.Copy(io.Discard, response.Body); err != nil {
			return err
		}
		if response.StatusCode != http.StatusOK {
			return errors.New(response.Status)
		}
		return nil
	}
}

// Always is a check that leaves it to the connection itself to show whether a backend is up.
func Always(context.Context, string) error { return nil }
