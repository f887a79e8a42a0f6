package redact

import (
	"bytes"
	"regexp"
	"slices"
	"sync"
)

// pattern is the look of a kind of secret.
type pattern struct {
	// anchor is how the expression's matches begin.
	anchor string
	// expression has the secret in the first group that takes part.
	expression *regexp.Regexp
	multiline  bool
}

// assigned follows a setting's name. After a colon, a bare word counts only if it ends
// the line and is not all letters: in "bad password: access denied" it is prose.
const assigned = `(?:["']?[ \t]*[:=][ \t]*(?:"((?:[^"\\]|\\.)+)"|'([^']+)')` +
	`|(?:=| = )([^\s"'\\]+)` +
	`|,Value:([^,]+)` + // a variable, as the kubelet prints a container that fails to start
	`|:[ \t]+([a-z]*[^\sa-z"'\\{\[|>][^\s"\\]*)\r?$)`

// argument follows a flag. Ignition logs the commands that it runs with each word in quotes.
const argument = `(?: ([^\s"-][^\s"]*)|" "([^"-][^"]*)")`

var patterns = sync.OnceValue(func() []pattern {
	line := func(anchor, expression string) pattern {
		return pattern{anchor: anchor, expression: regexp.MustCompile(`^(?:` + expression + `)`)}
	}
	// A key that was cut short ends with the last line that looks like part of it.
	privateKey := line("BEGIN", `BEGIN [A-Z0-9 ]*PRIVATE KEY[A-Z ]*-----(?:((?s).*?)-----END |(.*(?:\n.*[A-Za-z0-9+/=]{16}\r?)*))`)
	privateKey.multiline = true
	return []pattern{
		privateKey,
		line(".eyJ", `\.(eyJ[\w-]{8,}\.[\w-]*)`), // a JWT's claims and signature
		line("256~", `256~([\w-]{20,})`),         // OpenShift's sha256~ tokens
		line("AKIA", `(AKIA[A-Z0-9]{16})\b`),
		line("ASIA", `(ASIA[A-Z0-9]{16})\b`),
		line("data", `data:(?:[a-z]+/[\w.+-]+)?(?:;[\w=-]+)*,([^\s"]+)`),
		line("Bearer", `(?i)bearer ([a-z]*[\d._~+/-][\w.~+/=-]{7,}|[\w.~+/=-]{20,})`),
		line("authorization", `(?i)authorization["']?[:=] ?["'\[]*\w+ ([\w.~+/=-]{8,})`),
		line("sig=", `sig=([\w%+/=]{20,})`), // Azure's signed URLs, and AWS's
		line("Signature", `Signature=([\w%+/=]{20,})`),
		line("auth", `auth["']\s*:\s*["']([^"']+)["']`),
		line("pass", `(?i)pass(?:word|wd|phrase)(?:_?hash)?`+assigned),
		line("--password", `--password`+argument),
		line("secret", `(?i)secret(?:[_-]?(?:access)?[_-]?key)?`+assigned),
		line("token", `(?i)token`+assigned),
		line("--token", `--token`+argument),
		line("key-data", `key-data`+assigned),
		line("apikey", `(?i)apikey`+assigned),
		line("api_key", `(?i)api_key`+assigned),
		line("AccountKey", `AccountKey=([\w+/=]+)`),
	}
})

// reference matches what only says where a secret is: a path, a namespace and name, or a shell's expansion.
var reference = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^(?:/?[a-z][a-z0-9._-]*(?:/[a-z0-9._-]+)+$|\$[{(])`)
})

func (p pattern) match(text []byte, at int) (span, bool) {
	rest := text[at:min(len(text), at+margin)]
	if !p.multiline {
		rest = rest[:lineEnd(rest, 0)]
	}
	groups := p.expression.FindSubmatchIndex(rest)
	for i := 2; i < len(groups); i += 2 {
		if start, end := groups[i], groups[i+1]; start < end {
			return span{at + start, at + end}, !reference().Match(rest[start:end])
		}
	}
	return span{}, false
}

// addGzip hides compressed data unread. Nobody could read it in a log either.
func addGzip(x *index) {
	for _, header := range []string{"\x1f\x8b\x08\x00", "\x1f\x8b\x08\x08"} { // without and with a file name
		x.add(header, func(text []byte, at int) (span, bool) {
			return span{at, lineEnd(text[:min(len(text), at+reach)], at)}, bytes.HasPrefix(text[at:], []byte(header))
		})
	}
}

// cryptHash is a password's, as /etc/shadow and htpasswd files have it. The group is all but its kind.
var cryptHash = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`\$(?:[156y]|2[aby]|apr1)\$((?:[\w./=]+\$){1,2}[\w./]{22,})`)
})

func passwordHashes(text []byte) (spans []span) {
	for _, groups := range cryptHash().FindAllSubmatchIndex(text, -1) {
		spans = append(spans, span{groups[2], groups[3]})
	}
	return spans
}

// serverAndPath is the start of a URL in which a later @ is part of the path.
var serverAndPath = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^(?:localhost|[\w-]+\.[\w.-]+|\[[\w:.]+\]):\d{1,5}/`)
})

// urlPasswords finds what lies between "://user:" and the last @, since people leave @ and / in passwords unescaped.
func urlPasswords(text []byte) (spans []span) {
	const separator = "://"
	start := 0
	for piece := range bytes.SplitSeq(text, []byte(separator)) {
		// An image's digest follows an @ too.
		url, _, _ := bytes.Cut(piece[:wordEnd(piece, 0)], []byte("@sha256:"))
		if end := bytes.LastIndexByte(url, '@'); start > 0 && end > 0 && !serverAndPath().Match(url) {
			user, password, found := bytes.Cut(url[:end], []byte(":"))
			if !found {
				password = user // which is how tokens are passed
			}
			if len(password) > 0 && !slices.Contains(user, '/') {
				spans = append(spans, span{start + end - len(password), start + end})
			}
		}
		start += len(piece) + len(separator)
	}
	return spans
}

// longWords finds those that are too long to be seen whole, and so to be judged.
func longWords(text []byte) (spans []span) {
	for at := reach; at < len(text); at += reach {
		start := at
		for start > 0 && !endsWord(text[start-1]) {
			start--
		}
		if at = wordEnd(text, at); at-start > reach {
			spans = append(spans, span{start, at})
		}
	}
	return spans
}

func endsWord(c byte) bool { return c <= ' ' || c == '"' }

func wordEnd(text []byte, at int) int {
	for at < len(text) && !endsWord(text[at]) {
		at++
	}
	return at
}

func lineEnd(text []byte, at int) int {
	line, _, _ := bytes.Cut(text[at:], []byte("\n"))
	return at + len(line)
}
