package relay

import (
	"context"
	"io"
	"net"
	"testing"
)

func listen(t *testing.T) net.Listener {
	t.Helper()
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { listener.Close() })
	return listener
}

func TestAnswerArrivesAfterTheClientHasFinishedSending(t *testing.T) {
	front, back := listen(t), listen(t)
	go Serve(t.Context(), front, func(context.Context) (net.Conn, error) { return net.Dial("tcp", back.Addr().String()) })
	go func() {
		if server, err := back.Accept(); err == nil {
			defer server.Close()
			question, _ := io.ReadAll(server)
			_, _ = server.Write(append(question, " answered"...))
		}
	}()

	client, err := net.DialTCP("tcp", nil, front.Addr().(*net.TCPAddr))
	if err != nil {
		t.Fatal(err)
	}
	defer client.Close()
	if _, err := client.Write([]byte("asked,")); err != nil || client.CloseWrite() != nil {
		t.Fatal("cannot send: ", err)
	}
	if got, err := io.ReadAll(client); string(got) != "asked, answered" {
		t.Errorf("got %q, %v", got, err)
	}
}
