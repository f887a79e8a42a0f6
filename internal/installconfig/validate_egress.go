package installconfig

import (
	"fmt"
	"net/netip"
	"net/url"
	"slices"
	"strings"

	"slipway/internal/document"
	"slipway/internal/release"
)

func (l *loader) checkProxy() {
	if l.Proxy == nil {
		return
	}
	if l.Proxy.HTTPProxy == "" && l.Proxy.HTTPSProxy == "" {
		l.fail("proxy", "names no proxy", "set httpProxy or httpsProxy, or remove it")
	}
	l.checkProxyURL("proxy.httpProxy", l.Proxy.HTTPProxy, "http")
	l.checkProxyURL("proxy.httpsProxy", l.Proxy.HTTPSProxy, "http", "https")
	if l.Proxy.NoProxy == "" || l.Proxy.NoProxy == "*" {
		return
	}
	for i, entry := range strings.Split(l.Proxy.NoProxy, ",") {
		if !isNoProxyEntry(entry) {
			l.fail("proxy.noProxy", fmt.Sprintf("entry %d is not a domain, address or range", i+1),
				"leave out schemes and ports, and write .example.com for *.example.com")
		}
	}
}

// checkProxyURL never quotes the URL, which may hold a password.
func (l *loader) checkProxyURL(field, text string, schemes ...string) {
	if text == "" {
		return
	}
	proxy, err := url.Parse(text)
	// An @ after the host is the rest of a password that was not escaped.
	if err != nil || proxy.Hostname() == "" || strings.Contains(proxy.Path+proxy.RawQuery+proxy.Fragment, "@") {
		l.fail(field, "is not a URL", "write http://HOST:PORT or http://USER:PASSWORD@HOST:PORT, with symbols in the password percent-encoded")
		return
	}
	if !slices.Contains(schemes, proxy.Scheme) {
		l.fail(field, "has a scheme that the cluster cannot use", "use "+oneOf(schemes))
	}
	address, _ := netip.ParseAddr(proxy.Hostname())
	if l.Platform.Local != nil && (address.IsLoopback() || proxy.Hostname() == "localhost") {
		l.fail(field, "is on loopback, which local nodes cannot reach", "use one of this machine's other addresses")
	}
	for _, r := range slices.Concat(l.Networking.serviceRanges(), l.Networking.clusterRanges(), l.Networking.joinRanges()) {
		if r.Contains(address) {
			l.fail(field, fmt.Sprintf("is inside %s, so nodes could not reach it", r), "move that range")
		}
	}
}

func isNoProxyEntry(entry string) bool {
	_, notAddress := netip.ParseAddr(entry)
	_, notRange := netip.ParsePrefix(entry)
	return notAddress == nil && !strings.Contains(entry, "%") || notRange == nil ||
		isDomain(strings.TrimSuffix(strings.TrimPrefix(entry, "."), "."))
}

func (l *loader) checkMirrors() {
	if len(l.ImageContentSources) > 0 && len(l.ImageDigestSources) > 0 {
		l.fail("imageContentSources", "cannot be used with imageDigestSources", "move its entries there")
	}
	for i, mirror := range l.ImageDigestSources {
		path := document.Index("imageDigestSources", i)
		l.checkMirror(path, mirror)
		if mirror.SourcePolicy != "" && len(mirror.Mirrors) == 0 {
			l.fail(path+".sourcePolicy", "is set on a source without mirrors", "add mirrors, or remove it")
		}
	}
	for i, mirror := range l.ImageContentSources {
		path := document.Index("imageContentSources", i)
		l.checkMirror(path, mirror)
		if mirror.SourcePolicy != "" {
			l.fail(path+".sourcePolicy", "does not exist under imageContentSources", "rename that list to imageDigestSources")
		}
	}
}

func (l *loader) checkMirror(path string, mirror Mirror) {
	check := func(field, name string) {
		if !release.IsScope(name) {
			l.fail(field, "is not a repository", "write HOST[:PORT][/PATH] in lower case, without a scheme, tag or digest")
		}
	}
	check(path+".source", mirror.Source)
	for i, name := range mirror.Mirrors {
		check(document.Index(path+".mirrors", i), name)
	}
}
