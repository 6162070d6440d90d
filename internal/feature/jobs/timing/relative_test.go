package timing

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
)

func TestAMomentSaidFromNowIsPinned(t *testing.T) {
	now := time.Date(2027, 3, 27, 10, 0, 0, 0, time.UTC)
	for text, want := range map[string]string{
		"in 20 minutes": "2027-03-27T11:20:00+01:00", "@in 1h30m": "2027-03-27T12:30:00+01:00", "In half an hour": "2027-03-27T11:30:00+01:00",
		"in an hour and 5 mins": "2027-03-27T12:05:00+01:00", "in 2 days": "2027-03-29T11:00:00+02:00", "tomorrow at 9am": "2027-03-28 09:00",
		"17:30": "2027-03-27 17:30", "at 9:15": "2027-03-28 09:15", "5 pm tomorrow": "2027-03-28 17:00", "2027-04-01 08:00": "2027-04-01 08:00",
		"tomorrow at 9": "2027-03-28 09:00", "Friday at 9:00": "2027-04-02 09:00", "3pm on monday": "2027-03-29 15:00", "next week at noon": "2027-04-03 12:00",
		"in 2 days at 9:30": "2027-03-29 09:30", "April 5, 2027, 9:00": "2027-04-05 09:00", "tonight at 8pm": "2027-03-27 20:00",
		"2027-04-05T09:00:00": "2027-04-05 09:00", "2027-04-05T09:00:30": "2027-04-05 09:00:30", "2027-04-05T09:00:00.000Z": "2027-04-05T09:00:00Z",
		"2027-04-05T09:00+01:00": "2027-04-05T09:00:00+01:00", "in 20 minutes from now": "2027-03-27T11:20:00+01:00",
		"tonight at 9": "2027-03-27 21:00", "at 9 tomorrow": "2027-03-28 09:00", "saturday at 3pm": "2027-03-27 15:00", "sat 9:00": "2027-04-03 09:00",
		"@at in 5 minutes":   "2027-03-27T11:05:00+01:00",
		"two hours from now": "2027-03-27T13:00:00+01:00", "in 2 months": "2027-05-27T11:00:00+02:00",
	} {
		assert.Equal(t, "@at "+want, Pinned(text, "Europe/Berlin", now), text)
	}
	for _, text := range []string{
		"in 1.5 months", "in", "at 9", "tomorrow at 3", "tonight at 12", "12:30 tonight", "tonight at 1", "tonight at 8am", "tomorrow 9", "4/5/2027 9:00", "monday 9:00 tuesday", "25:00", "30m",
		"0 7 * * *", "0 7 * * mon", "30 7 1 1 1", "@every 20m", "every day at 9:00", "@at 2027-01-05 9:00",
	} {
		assert.Equal(t, text, Pinned(text, "", now))
	}
}

func FuzzPinned(f *testing.F) {
	f.Add("in 1h, 5 min")
	f.Fuzz(func(t *testing.T, text string) {
		once := Pinned(text, "", time.Now())
		assert.Equal(t, once, Pinned(once, "", time.Now()))
	})
}
