package azuretest

import (
	"crypto/hmac"
	"crypto/sha256"
	"encoding/base64"
	"maps"
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"strings"
)

// A signature covers the names of the account and the container, which differ in Azurite. So each is checked
// here and made afresh by the same function: what the SDK and Azurite both accept is right.

func sign(key []byte, lines []string) string {
	mac := hmac.New(sha256.New, key)
	mac.Write([]byte(strings.Join(lines, "\n")))
	return base64.StdEncoding.EncodeToString(mac.Sum(nil))
}

// sharedKey returns the Authorization header that a request should have.
func sharedKey(r *http.Request, account string, key []byte) string {
	length := ""
	if r.ContentLength > 0 {
		length = strconv.FormatInt(r.ContentLength, 10)
	}
	lines := []string{r.Method, r.Header.Get("Content-Encoding"), r.Header.Get("Content-Language"), length}
	for _, name := range []string{"Content-MD5", "Content-Type", "Date", "If-Modified-Since", "If-Match", "If-None-Match", "If-Unmodified-Since", "Range"} {
		lines = append(lines, r.Header.Get(name))
	}
	for _, name := range slices.Sorted(maps.Keys(r.Header)) {
		if strings.HasPrefix(name, "X-Ms-") {
			lines = append(lines, strings.ToLower(name)+":"+r.Header.Get(name))
		}
	}
	lines = append(lines, "/"+account+r.URL.EscapedPath())
	query := r.URL.Query()
	for _, name := range slices.Sorted(maps.Keys(query)) {
		lines = append(lines, strings.ToLower(name)+":"+query.Get(name))
	}
	return "SharedKey " + account + ":" + sign(key, lines)
}

// urlSignature returns the signature that a service SAS for a blob or its container should have.
func urlSignature(query url.Values, account, container, blob string, key []byte) string {
	resource := "/blob/" + account + "/" + container
	if query.Get("sr") != "c" {
		resource += "/" + blob
	}
	lines := []string{query.Get("sp"), query.Get("st"), query.Get("se"), resource}
	for _, name := range []string{"si", "sip", "spr", "sv", "sr", "snapshot", "ses", "rscc", "rscd", "rsce", "rscl", "rsct"} {
		lines = append(lines, query.Get(name))
	}
	return sign(key, lines)
}
