package models

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"orion/internal/base/llm/catalog"
	"orion/internal/base/llm/client"
	"orion/internal/core"
)

func TestDoctorWarnsOfPricesAfterNinetyDays(t *testing.T) {
	day, _ := catalog.Open("", time.Now).Age()
	made, err := time.Parse(time.DateOnly, day)
	require.NoError(t, err)
	after := func(days int) core.Finding {
		prices := catalog.Open("", func() time.Time { return made.AddDate(0, 0, days) })
		s := Service{core: &core.Core{Models: client.New(client.Options{Catalog: prices})}}
		return s.checkPrices(t.Context())[0]
	}
	assert.Equal(t, core.StatusOK, after(90).Status)
	assert.Equal(t, core.StatusWarning, after(91).Status)
	assert.Contains(t, after(91).Fix, "orion models refresh")
}
