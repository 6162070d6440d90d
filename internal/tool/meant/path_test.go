package meant_test

import (
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"orion/internal/tool/meant"
)

func TestANewFileGoesInTheFolderThatOnlyLooksDifferent(t *testing.T) {
	top := t.TempDir()
	folders := []string{"Mum’s", "Mum’s/Café", "Clients", "Clients/2025–26", "Clients/2025–26/Dad’s"}
	for _, folder := range folders {
		require.NoError(t, os.Mkdir(filepath.Join(top, folder), 0o700))
	}
	keyboard := strings.NewReplacer("’", "'", "–", "-", "é", "e\u0301")
	slips := []func(string) string{strings.ToLower, strings.ToUpper, keyboard.Replace, strings.Clone}
	wraps := [][2]string{{"", ""}, {"./", ""}, {"/", ""}, {"/vault/", ""}, {top + "/", ""}, {"[[", "]]"}, {"![[", "|it]]"}}
	random := rand.New(rand.NewPCG(1, 2))
	for range 2000 {
		folder, hidden := folders[random.IntN(len(folders))], filepath.Join(top, folders[random.IntN(len(folders))])
		isHidden := func(path string) bool { return strings.HasPrefix(path+"/", hidden+"/") }
		parts := strings.Split(folder, "/")
		for i := range parts {
			parts[i] = slips[random.IntN(len(slips))](parts[i])
		}
		wrap, use := wraps[random.IntN(len(wraps))], []meant.Use{meant.New, meant.Note, meant.Destination}[random.IntN(3)]
		name := wrap[0] + strings.Join(parts, "/") + "/new.md" + wrap[1]

		path, err := meant.Places{Dir: top, Vault: top, Hidden: isHidden, Unnamed: isHidden}.Path(t.Context(), name, use)
		require.NoError(t, err, name)
		if path == "" {
			path = filepath.Join(top, strings.TrimPrefix(name, top))
		}
		if want := filepath.Join(top, folder, "new.md"); isHidden(want) {
			assert.True(t, isHidden(path), "%s for %s gave %s, outside %s", name, use, path, hidden)
		} else {
			assert.Equal(t, want, path, "%s for %s", name, use)
		}
	}
}
