package timing

import (
	"cmp"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"

	calendar "orion/internal/content/moment"
	"orion/internal/content/note"
)

const numberWords = "zero|one|two|three|four|five|six|seven|eight|nine|ten|eleven|twelve"

// firstPlainHour is the first that is taken without am or pm. "Tomorrow at 3" may well be in the afternoon.
const firstPlainHour = 7

var (
	spanPart = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`^(?:and |, ?)?(\d{1,4}(?:\.\d+)? ?|half an? |(?:an?|` + numberWords + `) )(s|secs?|seconds?|m|mins?|minutes?|h|hrs?|hours?|d|days?|w|weeks?|months?)(?: |$|(\d|,))`)
	})
	timeOfDay = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`^(?:(.+?),? |(\d{4}-\d\d-\d\d)t)??(at )?(\d\d?(?::\d\d){0,2} ?(?:[ap]m)?|noon)(?: (\pL\D*))?$`)
	})
)

// Pinned turns a moment that is said from now, such as "in 20 minutes" or "tomorrow at 9:00",
// into a schedule that means the same whenever it is read. Any other text is returned as it is.
func Pinned(text, zone string, now time.Time) string {
	if location, err := time.LoadLocation(zone); zone != "" && err == nil {
		now = now.In(location)
	}
	words := strings.TrimPrefix(strings.ToLower(strings.Join(strings.Fields(text), " ")), "@")
	if strings.HasPrefix(text, "@at ") && new(Timing{zone: time.UTC}).read(strings.Fields(text)) == nil {
		return text
	}
	words, at := strings.CutPrefix(words, "at ")
	span, isSpan := strings.CutSuffix(words, " from now")
	if moment, ok := after(now, strings.TrimPrefix(span, "in ")); ok && (isSpan || strings.HasPrefix(span, "in ")) {
		return "@at " + moment.Format(time.RFC3339)
	}
	for _, layout := range []string{time.RFC3339, "2006-01-02T15:04Z07:00"} {
		if moment, err := time.Parse(layout, strings.ToUpper(strings.Replace(words, " ", "T", 1))); err == nil {
			return "@at " + moment.Format(time.RFC3339)
		}
	}
	return cmp.Or(onTheClock(words, at, now), text)
}

// onTheClock reads a time of day, with its day before or after it. With none, it is the next such time.
func onTheClock(words string, at bool, now time.Time) string {
	parts := timeOfDay().FindStringSubmatch(words)
	if parts == nil || parts[1]+parts[2] != "" && parts[5] != "" {
		return ""
	}
	said, written := parts[1]+parts[2]+parts[5], strings.Replace(strings.ReplaceAll(parts[4], " ", ""), "noon", "12pm", 1)
	if hour, err := strconv.Atoi(written); err == nil && hour >= firstPlainHour && said != "" && (at || parts[3] != "") {
		written += ":00"
	}
	for _, layout := range []string{"15:04", "15:04:05", "3:04pm", "3pm"} {
		clock, err := time.Parse(layout, written)
		if err != nil {
			continue
		}
		_, notWeekday := note.RelativeDate("this "+said, now)
		switch passed := clock.Format("15:04") <= now.Format("15:04"); {
		case said == "" && passed:
			said = "tomorrow"
		case notWeekday == nil && !passed:
			said = "this " + said
		case said != "tonight" || clock.Hour() > 12:
		case clock.Hour() < firstPlainHour || clock.Hour() == 12 || strings.HasSuffix(written, "m"):
			return "" // it may be after midnight
		default:
			clock = clock.Add(12 * time.Hour)
		}
		date, err := note.RelativeDate(cmp.Or(said, "today"), now)
		if err != nil {
			return ""
		}
		return "@at " + date + " " + strings.TrimSuffix(clock.Format(time.TimeOnly), ":00")
	}
	return ""
}

func after(moment time.Time, span string) (_ time.Time, ok bool) {
	for span != "" {
		parts := spanPart().FindStringSubmatch(span)
		if parts == nil {
			return moment, false
		}
		count := countOf(strings.TrimSpace(parts[1]))
		unit := map[byte]time.Duration{'s': time.Second, 'm': time.Minute, 'h': time.Hour, 'd': day, 'w': 7 * day}[parts[2][0]]
		switch length := time.Duration(count * float64(unit)); {
		case strings.HasPrefix(parts[2], "month"):
			if moment, _ = calendar.Add(moment, int(count), "month"); count != math.Trunc(count) {
				return moment, false
			}
		// Whole days keep the time on the clock, across a change of summer time.
		case unit >= day:
			moment = moment.AddDate(0, 0, int(length/day)).Add(length % day)
		default:
			moment = moment.Add(length)
		}
		span, ok = span[len(parts[0])-len(parts[3]):], true
	}
	return moment, ok
}

func countOf(word string) float64 {
	if count, err := strconv.ParseFloat(word, 64); err == nil {
		return count
	} else if count := slices.Index(strings.Split(numberWords, "|"), word); count >= 0 {
		return float64(count)
	} else if strings.HasPrefix(word, "half") {
		return 0.5
	}
	return 1
}
