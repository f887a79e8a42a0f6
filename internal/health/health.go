// Package health asks services whether they are up, as a load balancer does.
package health

import (
	"context"
	"crypto/tls"
	"errors"
	"io"
	"net"
	"net/http"
)

// Prober keeps its connections from one check to the next.
type Prober struct{ client *http.Client }

// NewProber connects with dial or, if that is nil, in the ordinary way.
func NewProber(dial func(ctx context.Context, network, address string) (net.Conn, error)) Prober {
	return Prober{&http.Client{Transport: &http.Transport{
		DialContext: dial,
		// A check sends nothing secret, and a service's real clients verify it for themselves.
		TLSClientConfig: &tls.Config{InsecureSkipVerify: true},
	}}}
}

// Check returns nil if a URL answers 200.
func (p Prober) Check(ctx context.Context, url string) error {
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, url, nil)
	if err != nil {
		return err
	}
	response, err := p.client.Do(request)
	if err != nil {
		return err
	}
	defer response.Body.Close()
	// Reading to the end keeps the connection.
	if _, err := io.Copy(io.Discard, response.Body); err != nil {
		return err
	}
	if response.StatusCode != http.StatusOK {
		return errors.New(response.Status)
	}
	return nil
}
