// Package client gets a reply from any model: it finds the provider, repairs
// the request, retries, falls back, and meters what each call cost.
package client

import (
	"cmp"
	"context"
	"log/slog"
	"net/http"
	"sync"
	"time"

	"orion/internal/base/budget"
	"orion/internal/base/config"
	"orion/internal/base/llm"
	"orion/internal/base/llm/catalog"
	"orion/internal/base/llm/ollama"
	"orion/internal/base/llm/repair"
)

// Meter is asked before every provider call, and told after it.
type Meter interface {
	Check(ctx context.Context, call budget.Call) error
	Open(ctx context.Context, call budget.Call, prompt llm.Usage) (budget.Call, error)
	Record(ctx context.Context, call budget.Call, usage llm.Usage) (warnings []string, err error)
}

// Options are what a Client needs.
type Options struct {
	Getenv   func(string) string
	Settings func(context.Context) (config.Values, error)
	Keys     Keys
	Meter    Meter
	// Catalog is the built-in one if it is nil.
	Catalog *catalog.Catalog
	// Log, if set, hears of each failed call.
	Log *slog.Logger
}

// Client is safe for concurrent use.
type Client struct {
	options Options
	http    *http.Client
	images  repair.Images

	mu      sync.Mutex
	lessons map[string]lesson
	// warned holds the warnings that were given, so that no step repeats them.
	warned sync.Map
}

// lesson is what a model's answers have taught this process.
type lesson struct {
	// window and replyLimit are the limits that the server named.
	window, replyLimit int
	// plainAt lists the levels of thinking at which it has refused an optional parameter.
	plainAt []string
	// notBefore is when its Retry-After ends, for the key and address that pausedFor fingerprints.
	notBefore time.Time
	pausedFor string
	// failedAt is when a fallback last had to take over from it.
	failedAt time.Time

	ollama *ollama.Facts
	// asked is the largest window asked of Ollama; a change makes it load the model again.
	asked int
}

// New opens no connection.
func New(options Options) *Client {
	if options.Catalog == nil {
		options.Catalog = catalog.Open("", time.Now)
	}
	options.Log = cmp.Or(options.Log, slog.New(slog.DiscardHandler))
	return &Client{
		options: options,
		lessons: map[string]lesson{},
		// A redirect could take a key, or a private note, to another host.
		http: &http.Client{CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }},
	}
}

func (c *Client) recall(model string) lesson {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.lessons[model]
}

func (c *Client) learn(model string, change func(*lesson)) lesson {
	c.mu.Lock()
	defer c.mu.Unlock()
	known := c.lessons[model]
	change(&known)
	c.lessons[model] = known
	return known
}
