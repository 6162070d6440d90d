package office

import (
	"crypto/tls"
	"io"
	"log"
	"net"
	"slices"
	"strings"
	"sync"

	"github.com/emersion/go-sasl"
	"github.com/emersion/go-smtp"
)

// Delivery is a message that reached the outside world.
type Delivery struct {
	From string   `json:"from"`
	To   []string `json:"to"`
	Data string   `json:"data"`
}

// Relay is the last SMTP server on a message's way. It refuses recipients named nobody.
type Relay struct {
	URL    string
	server *smtp.Server

	mu         sync.Mutex
	deliveries []Delivery
	hooks      sync.Map // sender → func(step string, hangUp func())
}

func startRelay(config *tls.Config) (*Relay, error) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return nil, err
	}
	relay := &Relay{URL: "smtp://" + listener.Addr().String()}
	relay.server = smtp.NewServer(smtp.BackendFunc(func(conn *smtp.Conn) (smtp.Session, error) { return &relaySession{relay: relay, conn: conn}, nil }))
	relay.server.TLSConfig, relay.server.ErrorLog = config, log.New(io.Discard, "", 0)
	go relay.server.Serve(tappedListener{listener}) //nolint:errcheck // it ends when it is closed
	return relay, nil
}

// From lists what a sender has sent.
func (r *Relay) From(sender string) []Delivery {
	r.mu.Lock()
	defer r.mu.Unlock()
	return slices.DeleteFunc(slices.Clone(r.deliveries), func(d Delivery) bool { return d.From != sender })
}

// On calls a hook at each step of a sender's mail, before that is answered: auth, mail, rcpt,
// data, which is the command after a recipient, and taken, which comes once the message is delivered.
func (r *Relay) On(sender string, hook func(step string, hangUp func())) { r.hooks.Store(sender, hook) }

type relaySession struct {
	relay *Relay
	conn  *smtp.Conn
	Delivery
}

func (s *relaySession) step(sender, name string) {
	if hook, set := s.relay.hooks.Load(sender); set {
		hook.(func(string, func()))(name, func() { s.conn.Conn().Close() })
	}
}

func (*relaySession) AuthMechanisms() []string { return []string{sasl.Plain} }

func (s *relaySession) Auth(string) (sasl.Server, error) {
	return sasl.NewPlainServer(func(_, user, password string) error {
		if s.step(user, "auth"); password != Password {
			return smtp.ErrAuthFailed
		}
		return nil
	}), nil
}

func (s *relaySession) Mail(from string, _ *smtp.MailOptions) error {
	s.From = from
	s.step(from, "mail")
	return nil
}

func (s *relaySession) Rcpt(to string, _ *smtp.RcptOptions) error {
	if s.step(s.From, "rcpt"); strings.HasPrefix(to, "nobody@") {
		return &smtp.SMTPError{Code: 550, Message: "no such user"}
	}
	s.To = append(s.To, to)
	// Data is called only after the go-ahead, when the client is already running on.
	tapOf(s.conn.Conn()).onNextRead = func() { s.step(s.From, "data") }
	return nil
}

func (s *relaySession) Data(body io.Reader) error {
	data, err := io.ReadAll(body)
	if err != nil {
		return err
	}
	s.Delivery.Data = string(data)
	s.relay.mu.Lock()
	s.relay.deliveries = append(s.relay.deliveries, s.Delivery)
	s.relay.mu.Unlock()
	s.step(s.From, "taken")
	return nil
}

func (s *relaySession) Reset()      { s.Delivery = Delivery{} }
func (*relaySession) Logout() error { return nil }
