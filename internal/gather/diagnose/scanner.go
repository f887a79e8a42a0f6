package diagnose

import (
	"bytes"
	"errors"
	"io"
	"slices"
	"sync"
)

// blockSize is how much is scanned at a time. A longer line is taken in pieces.
const blockSize = 256 << 10

// scanner follows signs through logs, one log at a time.
type scanner struct {
	signs  []*sign
	finder *finder
	// shows and cancels list, for each of the finder's phrases, indices into signs.
	shows, cancels map[int][]int
	buffers        [2][]byte
}

func newScanner(signs []*sign) *scanner {
	s := &scanner{signs: signs, shows: map[int][]int{}, cancels: map[int][]int{}}
	var phrases []string
	link := func(links map[int][]int, phrase string, sign int) {
		if !slices.Contains(phrases, phrase) {
			phrases = append(phrases, phrase)
		}
		index := slices.Index(phrases, phrase)
		links[index] = append(links[index], sign)
	}
	for i, sign := range signs {
		link(s.shows, sign.text, i)
		for _, phrase := range sign.until {
			link(s.cancels, phrase, i)
		}
	}
	s.finder = newFinder(phrases)
	s.buffers = [2][]byte{make([]byte, blockSize), make([]byte, blockSize)}
	return s
}

// scan returns the signs that hold in a log, or in as much of it as could be read.
func (s *scanner) scan(f file, log io.Reader) (map[*sign]Evidence, error) {
	p := pass{scanner: s, file: f, trails: make([]trail, len(s.signs)), line: 1}
	err := s.eachBlock(log, p.scanBlock)
	found := map[*sign]Evidence{}
	for i, sign := range s.signs {
		if t := &p.trails[i]; sign.holds(t, p.end) {
			found[sign] = Evidence{Host: f.host, File: f.name, Line: t.line, Text: string(t.quote), Times: t.times}
		}
	}
	return found, err
}

// eachBlock hands over a log in order, in blocks of whole lines. While one is used, the next is decompressed.
func (s *scanner) eachBlock(log io.Reader, use func([]byte)) error {
	var using sync.WaitGroup
	defer using.Wait()
	var unfinished []byte
	for turn := 0; ; turn++ {
		buffer := bytes.NewBuffer(append(s.buffers[turn%2][:0], unfinished...))
		_, err := io.CopyN(buffer, log, int64(blockSize-bytes.MinRead-len(unfinished)))
		block := buffer.Bytes()
		unfinished = nil
		if cut := bytes.LastIndexByte(block, '\n') + 1; cut > 0 && err == nil {
			block, unfinished = block[:cut], block[cut:]
		}
		using.Wait()
		using.Go(func() { use(block) })
		if errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return err
		}
	}
}

// pass is the scan of one log.
type pass struct {
	*scanner
	file   file
	trails []trail // one for each sign
	// line is the number of the line that has been reached.
	line int
	// end is the head of the last line that has a time.
	end []byte
}

// trail holds the sightings of a sign since the last recovery.
type trail struct {
	times int
	// first and last are the heads of those lines.
	first, last []byte
	// line and quote are those of the last.
	line  int
	quote []byte
	// judged is the last line that had the sign's text, admitted or not.
	judged int
}

func (p *pass) scanBlock(block []byte) {
	var start, end int // of the line that has been reached
	for at, phrase := range p.finder.all(block) {
		if at >= end {
			next := bytes.LastIndexByte(block[:at], '\n') + 1
			p.line += bytes.Count(block[start:next], []byte{'\n'})
			rest, _, _ := bytes.Cut(block[at:], []byte{'\n'})
			start, end = next, at+len(rest)
		}
		for _, sign := range p.cancels[phrase] {
			p.trails[sign].times = 0
		}
		for _, sign := range p.shows[phrase] {
			p.sight(sign, block[start:end], at-start)
		}
	}
	p.line += bytes.Count(block[start:], []byte{'\n'})
	p.noteEnd(block)
}

// sight judges a line that has a sign's text at an offset.
func (p *pass) sight(index int, line []byte, offset int) {
	sign, t := p.signs[index], &p.trails[index]
	if t.judged == p.line {
		return
	}
	t.judged = p.line
	if sign.in&p.file.sourceOf(line) == 0 || !sign.admits(line) {
		return
	}
	if t.times++; t.times == 1 {
		t.first = append(t.first[:0], head(line)...)
	}
	t.last = append(t.last[:0], head(line)...)
	t.line, t.quote = p.line, appendExcerpt(t.quote[:0], line, offset)
}

// noteEnd looks back over a few lines, since those that continue a message have no time.
func (p *pass) noteEnd(block []byte) {
	const lookBack = 100
	for range lookBack {
		start := bytes.LastIndexByte(block, '\n') + 1
		if _, dated := timeOf(head(block[start:])); dated {
			p.end = append(p.end[:0], head(block[start:])...)
			return
		}
		if start == 0 {
			return
		}
		block = block[:start-1]
	}
}
