package redact

import (
	"bytes"
	"compress/gzip"
	"encoding/base64"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/url"
	"regexp"
	"strconv"
	"strings"
	"testing"
	"testing/iotest"

	"pgregory.net/rapid"

	"slipway/internal/testutil"
)

func knowing(values ...string) *Redactor {
	var known Known
	for _, value := range values {
		known.Add(value)
	}
	return New(known)
}

func streamed(r *Redactor, text string) string {
	var out strings.Builder
	if err := r.Copy(&out, strings.NewReader(text)); err != nil {
		panic(err)
	}
	return out.String()
}

func encode64(text string) string { return base64.StdEncoding.EncodeToString([]byte(text)) }

func zipped(text string) string {
	var out bytes.Buffer
	w := gzip.NewWriter(&out)
	_, _ = w.Write([]byte(text))
	w.Close()
	return out.String()
}

const keyLine = "MHcCAQEEIAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAA"

// In these, what is to be hidden stands between « and ».
var looks = []string{
	"-----BEGIN EC PRIVATE KEY-----«\nhost app[1]: " + keyLine + "\nhost app[1]: AA==\nhost app[1]: »-----END EC PRIVATE KEY-----",
	"-----BEGIN OPENSSH PRIVATE KEY-----«\n" + keyLine + "»\nand then it stopped.",
	`{"msg":"-----BEGIN PRIVATE KEY-----«\n` + keyLine + `\n»-----END PRIVATE KEY-----\n"}`,
	"got eyJhbGciOiJub25lIn0.«eyJzdWIiOiJtZSJ9.c2ln» back",
	"oc login sha256~«abcdefghijklmnopqrstuvwxyzabcdefghijklmno_-» now",
	"via http://me:«p@ss/w»@proxy:3128,https://«tok»@git.example.com/x.",
	`Authorization: Basic «bWU6eW91cnM=» and bearer «abc.def.123»`,
	`password=«x» CLIENT_SECRET="«a b»" aws_secret_access_key = «Ab/cd»`,
	`"{\"auth\":\"«bWU6eW91»\",\"password\": \"«a»\"}"`,
	"  client-key-data: «QUJD1»",
	"run --token «abc» --password «def»",
	`executing: "usermod" "--root" "/sysroot" "--password" "«any hash»" "core"`,
	"core:$6$«rounds=4096$salt$" + keyLine + "»:1 me:$apr1$«salt$0123456789abcdefghijk.» you:$2b$«10$" + keyLine[:53] + "»",
	"EnvVar{Name:DB_PASSWORD,Value:«a b»,ValueFrom:nil,}",
	"{'auth': '«bWU6eW91»'} http://me:«12/3»@proxy",
	"source: data:text/plain;charset=utf-8,«any%20file» next",
	"GET /bootstrap.ign?sp=r&sig=«AbCdEfGhIjKlMnOpQrStUv%3D»&sv=1",
	"blob «" + strings.TrimRight(encode64(zipped("anything at all"))[:40], "=") + "» end",
	"blob «" + encode64(`{"password":"unknown to us!!"}`) + "» end",
	"wide «" + strings.Repeat("%41", reach) + "» end",

	// Diagnosis depends on these.
	"invalid username/password: unauthorized: authentication required",
	`failed to get token: context deadline exceeded; secret "pull-secret" not found`,
	`"Couldn't get secret" secret="openshift-etcd/etcd-client" --pull-secret=/assets/pull.json`,
	"invalid bearer token, token: Unauthorized",
	"docker://mirror.example.com:5000/ocp/release@sha256:" + strings.Repeat("ab", 32),
	"GET https://api-int.demo.example.com:22623/config/master: attempt #5 by me@example.com",
	`Get "https://api-int.demo.example.com:6443/users/me@example.com": EOF from https://[fd00::1]:6443/getty@tty1`,
	"echo $1$2 $5$HOME EnvVar{Name:TOKEN,Value:,ValueFrom:&EnvVarSource{",
	"https://example.com/users/me@example.com 100% C:\\users metadata:,",
	"-----BEGIN CERTIFICATE-----\n" + keyLine + "\n-----END CERTIFICATE-----",
}

func TestPatterns(t *testing.T) {
	r := knowing()
	for _, marked := range looks {
		var text, want string
		for i, part := range strings.FieldsFunc(marked, func(c rune) bool { return c == '«' || c == '»' }) {
			text, want = text+part, want+[]string{part, Hidden}[i%2]
		}
		if got := r.String(text); got != want {
			t.Errorf("got  %.300q\nwant %.300q", got, want)
		}
	}
}

func TestShortValuesAreLeftAlone(t *testing.T) {
	const text = "openshift abc123 a-longer-1"
	if got := knowing(strings.Fields(text)...).String(text); got != "openshift abc123 "+Hidden {
		t.Errorf("got %q", got)
	}
}

// encodings are the ways in which one program passes text on to the next.
var encodings = []func(string) string{
	func(s string) string { return string(must(json.Marshal(s))) },
	func(s string) string { return strings.ReplaceAll(string(must(json.Marshal(s))), "/", `\/`) },
	strconv.QuoteToASCII,
	url.QueryEscape,
	url.PathEscape,
	func(s string) string { return strings.ReplaceAll(fmt.Sprintf(" % x", s), " ", "%") },
	encode64,
	func(s string) string { return base64.RawURLEncoding.EncodeToString([]byte(s)) },
	func(s string) string { return encode64(zipped(s)) },
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

var secrets = rapid.StringMatching(`[A-Z][0-9][a-zA-Z0-9 "\\/%+<&=:@é😀]{5,40}[a-z]`)

// padding, which tells only of length, is base64's in any of its escaped forms.
var padding = regexp.MustCompile(`(?i)=|%(25)*3d|%25(%32%35)?%33%[46]4`)

// twinOf differs in each letter and digit.
func twinOf(secret string) string {
	return strings.Map(func(c rune) rune {
		for _, alphabet := range []string{"0123456789", "abcdefghijklmnopqrstuvwxyz", "ABCDEFGHIJKLMNOPQRSTUVWXYZ"} {
			if i := strings.IndexRune(alphabet, c); i >= 0 {
				return rune(alphabet[(i+1)%len(alphabet)])
			}
		}
		return c
	}, secret)
}

// What is left of a text says nothing of its secret if the text would begin and end so with another secret too.
func TestNothingOfAKnownValueSurvives(t *testing.T) {
	unpadded := func(text string) string { return padding.ReplaceAllString(text, "") }
	testutil.Property(t, 1000, func(t *rapid.T) {
		secret := secrets.Draw(t, "secret")
		text, twin := secret, twinOf(secret)
		for range rapid.IntRange(0, 3).Draw(t, "layers") {
			encode := encodings[rapid.IntRange(0, len(encodings)-1).Draw(t, "encoding")]
			before, after := rapid.StringMatching(`[a-z:]{0,3}`).Draw(t, "before"), rapid.StringMatching(`[,;]{0,3}`).Draw(t, "after")
			text, twin = encode(before+text+after), encode(before+twin+after)
		}
		got := knowing(secret).String("start " + text + " end")
		before, after, _ := strings.Cut(got, Hidden)
		if !strings.HasPrefix("start "+twin, before) || !strings.HasSuffix(unpadded(twin)+" end", unpadded(after)) {
			t.Fatalf("%q gives\n%q, which tells it from\n%q", text, got, twin)
		}
		if !strings.HasPrefix(got, "start ") || !strings.HasSuffix(got, " end") {
			t.Fatalf("%q gives %q, without the words round it", text, got)
		}
	})
}

func TestTheShortestValueEscapedInBase64(t *testing.T) {
	const secret = `S3"cret!`
	if got := knowing(secret).String(encode64(`S3\"cret!`)); got != Hidden {
		t.Errorf("got %q", got)
	}
}

func TestWrappedBase64(t *testing.T) {
	const secret = "S3cret-that-is-long-enough-to-be-cut-by-a-line's-end"
	for before := range 60 {
		text := encode64(strings.Repeat("\x00", before) + secret + strings.Repeat("\x00", 60))
		got := knowing(secret).String("app[1]: " + text[:76] + "\napp[1]: " + text[76:] + "\nthe next line.")
		for line := range strings.Lines(got) {
			left, _ := base64.StdEncoding.DecodeString(strings.TrimPrefix(line, "app[1]: "))
			if len(bytes.Trim(left, "\x00")) > len(secret)/2 || !strings.HasSuffix(got, "\nthe next line.") {
				t.Fatalf("after %d bytes, this is left: %q", before, got)
			}
		}
	}
}

func TestWindowsChangeNothing(t *testing.T) {
	const secret = `S3cret "value"/+`
	r := knowing(secret)
	samples := append([]string{secret, url.QueryEscape(secret), encode64("x" + secret), "data:," + strings.Repeat("%41", stride/2)}, looks...)
	testutil.Property(t, 40, func(t *rapid.T) {
		sample := strings.NewReplacer("«", "", "»", "").Replace(samples[rapid.IntRange(0, len(samples)-1).Draw(t, "sample")])
		edge := rapid.SampledFrom([]int{stride - 2*margin, stride - margin, stride}).Draw(t, "edge")
		filler := strings.Repeat(rapid.SampledFrom([]string{"a line.\n", "a word. "}).Draw(t, "filler"), stride/8)
		text := filler[:edge-rapid.IntRange(0, min(len(sample), 300)).Draw(t, "overlap")] + " " + sample + "\n" + filler[:2*margin]
		if got, want := streamed(r, text), r.String(text); got != want {
			t.Fatalf("the stream has %d bytes, and the whole %d", len(got), len(want))
		}
	})
}

func TestABrokenStreamDropsHalfALine(t *testing.T) {
	var out strings.Builder
	cut := errors.New("cut")
	err := knowing("S3cret-value").Copy(&out, io.MultiReader(strings.NewReader("one S3cret-value\ntwo S3cret-val"), iotest.ErrReader(cut)))
	if want := "one " + Hidden + "\n"; !errors.Is(err, cut) || out.String() != want {
		t.Errorf("got %q, %v", out.String(), err)
	}
}

func FuzzRedactor(f *testing.F) {
	const secret = "S3cret/value+1"
	for _, text := range looks {
		f.Add(text[:min(len(text), 300)], `\ud83d%`)
	}
	f.Add(`{"kind": "Secret", "a": "`, `"}`)
	r := knowing(secret)
	f.Fuzz(func(t *testing.T, before, after string) {
		text := before + secret + after
		document, _ := r.Document([]byte(text))
		if got := streamed(r, text) + string(document); strings.Contains(got, secret) {
			t.Errorf("%q is left", got)
		}
		if json.Valid([]byte(text)) && !json.Valid(document) {
			t.Errorf("%q is no longer JSON", document)
		}
		new(Known).Learn([]byte(text))
	})
}

func BenchmarkJournal(b *testing.B) {
	var known Known
	for i := range 800 { // as many as the lines of a cluster's keys
		known.Add(encode64(zipped(fmt.Sprint(i * 7919)))[13:] + keyLine[:30])
	}
	var journal bytes.Buffer
	for i := 0; journal.Len() < 16<<20; i++ {
		fmt.Fprintf(&journal, `Jan 02 12:00:00 master-0 kubenswrapper[2301]: I0102 12:00:00.%06d 2301 kubelet.go:2456] "SyncLoop (PLEG): event for pod" pod="openshift-etcd/etcd-master-0" id=%064x
Jan 02 12:00:00 master-0 crio[2210]: time="2030-01-02 12:00:00Z" level=info msg="Checking image status" name=/runtime.v1.ImageService/ImageStatus
Jan 02 12:00:00 master-0 kubenswrapper[2301]: E0102 12:00:00.1 2301 reflector.go:158] "Unhandled Error" err="Get \"https://api-int.demo.example.com:6443/api/v1/secrets?fieldSelector=metadata.name%%3Dx\": EOF"
`, i, i*i)
	}
	r := New(known)
	b.SetBytes(int64(journal.Len()))
	b.ReportAllocs()
	for b.Loop() {
		if err := r.Copy(io.Discard, bytes.NewReader(journal.Bytes())); err != nil {
			b.Fatal(err)
		}
	}
}
