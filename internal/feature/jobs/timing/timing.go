// Package timing works out when a schedule is next due.
package timing

import (
	"fmt"
	"strconv"
	"strings"
	"time"
	_ "time/tzdata" // for machines without a zone database

	cron "github.com/netresearch/go-cron"

	"orion/internal/base/fault"
)

const day = 24 * time.Hour

// Timing is a cron expression, an interval or one moment, in a time zone.
type Timing struct {
	zone     *time.Location
	cron     cron.Schedule
	interval time.Duration
	once     time.Time
	// everyHour marks an expression that names no hour, and so no local time that could come twice.
	everyHour bool
}

// Parse reads five cron fields, a word such as @daily, "@every 90m" or
// "@at 2027-01-05 09:00". An empty zone is the machine's.
func Parse(expression, zone string) (Timing, error) {
	t := Timing{zone: time.Local}
	var err error
	if zone != "" {
		if t.zone, err = time.LoadLocation(zone); err != nil {
			return t, fault.New(fault.Invalid, "%q is not a time zone: use a name such as Europe/Berlin", zone)
		}
	}
	if err := t.read(strings.Fields(expression)); err != nil {
		return t, fault.New(fault.Invalid, `%q is not a schedule: %w. Write "0 7 * * mon-fri", "@every 30m" or "@at 2027-01-05 09:00"`, expression, err)
	}
	return t, nil
}

func (t *Timing) read(words []string) (err error) {
	if len(words) == 0 {
		return fmt.Errorf("it is empty")
	}
	switch first := strings.TrimPrefix(strings.ToLower(words[0]), "@"); {
	case first == "every":
		if t.interval, err = ParseSpan(strings.Join(words[1:], "")); err == nil && t.interval < time.Second {
			err = fmt.Errorf("an interval is at least 1s")
		}
		return err
	case first == "at":
		return t.readMoment(strings.Join(words[1:], "T"))
	case strings.Contains(first, "tz="):
		return fmt.Errorf("give the time zone by itself")
	case !strings.ContainsAny(words[0][:1], "@*?0123456789") || len(words) < 3 && words[0][0] != '@':
		return fmt.Errorf("it names no one day and time")
	default:
		t.everyHour = first == "hourly" || (len(words) > 1 && words[1] == "*")
	}
	// As in every crontab, a day of the month and a weekday mean either.
	parser := cron.MustNewParser(cron.Minute | cron.Hour | cron.Dom | cron.Month | cron.Dow | cron.Descriptor | cron.DowOrDom)
	if t.cron, err = parser.WithMaxSearchYears(9).Parse(strings.ToLower(strings.Join(words, " "))); err == nil && t.cron.Next(time.Now().UTC()).IsZero() {
		err = fmt.Errorf("no date matches it")
	}
	return err
}

// ParseSpan reads a length of time such as 90m or 1h30m, or a number of days or weeks, such as 3d or 2w.
func ParseSpan(text string) (time.Duration, error) {
	text = strings.ToLower(text)
	for unit, length := range map[string]time.Duration{"d": day, "w": 7 * day} {
		number, found := strings.CutSuffix(text, unit)
		if count, err := strconv.ParseUint(number, 10, 12); found && err == nil {
			return time.Duration(count) * length, nil
		}
	}
	span, err := time.ParseDuration(text)
	if err != nil {
		return 0, fault.New(fault.Invalid, "%q is not a length of time, such as 90m, 6h, 3d or 2w", text)
	}
	return span, nil
}

func (t *Timing) readMoment(text string) (err error) {
	if t.once, err = time.Parse(time.RFC3339, text); err == nil {
		return nil
	}
	for _, layout := range []string{"2006-01-02T15:04:05", "2006-01-02T15:04"} {
		if wall, err := time.Parse(layout, text); err == nil {
			t.once = t.firstAt(wall)
			return nil
		}
	}
	return fmt.Errorf("give the moment as year-month-day and a 24-hour time")
}

// firstAt is when the zone's clocks first reach a wall time, given as if in UTC.
// Where that is skipped or repeated, time.Date may take either side.
func (t Timing) firstAt(wall time.Time) time.Time {
	for _, offset := range []time.Duration{t.offsetAt(wall.Add(-day)), t.offsetAt(wall.Add(day))} {
		if moment := wall.Add(-offset); t.offsetAt(moment) == offset {
			return moment
		}
	}
	gapEnd, _ := wall.Add(day).In(t.zone).ZoneBounds()
	return gapEnd
}

// Next is the first due time after a moment, or the zero time if there is none.
// An interval counts from that moment.
func (t Timing) Next(after time.Time) time.Time {
	switch {
	case t.interval > 0:
		return after.Add(t.interval).In(t.zone)
	case t.cron != nil:
		return t.nextLocal(after.Truncate(time.Second))
	case t.once.After(after):
		return t.once.In(t.zone)
	}
	return time.Time{}
}

// Continuing is Next for a schedule that takes over from an earlier one, which was due at some moment.
// An interval that has not changed keeps its rhythm.
func (t Timing) Continuing(earlier Timing, due, now time.Time) time.Time {
	switch {
	case t.interval == 0 || t.interval != earlier.interval:
		return t.Next(now)
	case due.After(now):
		return due.In(t.zone)
	}
	return t.Next(now.Add(-(now.Sub(due) % t.interval)))
}

// Upcoming lists up to count due times after a moment.
func (t Timing) Upcoming(after time.Time, count int) []time.Time {
	times := []time.Time{}
	for after = t.Next(after); !after.IsZero() && len(times) < count; after = t.Next(after) {
		times = append(times, after)
	}
	return times
}

// nextLocal walks the zone's stretches of one offset, and asks the library only
// within each, since it gives a repeated local time twice.
func (t Timing) nextLocal(after time.Time) time.Time {
	for stretch := after; ; {
		offset := t.offsetAt(stretch)
		start, end := stretch.In(t.zone).ZoneBounds()
		if !end.IsZero() && !end.After(stretch) {
			end = stretch.Add(day) // past a zone's table, ZoneBounds takes each year to have 365 days
		}
		due := t.cron.Next(after.In(time.FixedZone("", int(offset.Seconds()))))
		switch {
		case due.IsZero():
			return due
		case end.IsZero() || due.Before(end):
			repeatsUntil := start.Add(t.offsetAt(start.Add(-time.Second)) - offset)
			if t.everyHour || start.IsZero() || !due.Before(repeatsUntil) {
				return due.In(t.zone)
			}
			after = due
		case due.Before(end.Add(t.offsetAt(end) - offset)):
			return end.In(t.zone) // the clocks jump over it, so it runs as they land
		default:
			stretch, after = end, end.Add(-time.Second)
		}
	}
}

func (t Timing) offsetAt(moment time.Time) time.Duration {
	_, seconds := moment.In(t.zone).Zone()
	return time.Duration(seconds) * time.Second
}

// Millis is a time as the database keeps it, where 0 is never.
func Millis(moment time.Time) int64 {
	if moment.IsZero() {
		return 0
	}
	return moment.UnixMilli()
}

// Moment is the reverse of Millis, with nil for never.
func Moment(millis int64) *time.Time {
	if millis == 0 {
		return nil
	}
	return new(time.UnixMilli(millis))
}
