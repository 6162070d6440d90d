package office

import (
	"crypto/tls"
	"net"
)

// tap lets a server act on a command's arrival, before its library has answered it.
type tap struct {
	net.Conn
	onNextRead func()
}

func (t *tap) Read(buffer []byte) (int, error) {
	n, err := t.Conn.Read(buffer)
	if act := t.onNextRead; act != nil && n > 0 {
		t.onNextRead = nil
		act()
	}
	return n, err
}

func tapOf(conn net.Conn) *tap {
	if secure, ok := conn.(*tls.Conn); ok {
		conn = secure.NetConn()
	}
	return conn.(*tap)
}

type tappedListener struct{ net.Listener }

func (l tappedListener) Accept() (net.Conn, error) {
	conn, err := l.Listener.Accept()
	if err != nil {
		return nil, err
	}
	return &tap{Conn: conn}, nil
}
