package meant

import (
	"regexp"
	"slices"
	"strings"
	"sync"
)

var (
	// A search hit is a link followed by its place: [[Roof#Tiles]] (Projects/Roof.md:12).
	wikilink = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^!?\[\[([^#|][^|]*?)(?:\|.*)?\]\](?:\s*\((.+)\))?$`) })
	// A number is a line only after a file's ending, and not in "John 3:16".
	lineInFile = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^(.*\.\pL\w*)(?::\d+(?:-\d+)?)+$`) })
	// Beside a space, as in "C# notes", a # starts no heading.
	partOfFile = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^([^#]*[^#\s])#(\S.*)$`) })
	endOfName  = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^\d+$|\.md$|/`) })
)

// Link is a file, or a part of one, as a model named it.
type Link struct {
	// Part is a heading, a block or a view.
	Target, Part string
	// Bracketed says that it was a wikilink.
	Bracketed bool
	// whole is the name with its part, and place the path that a search hit adds.
	whole, place string
}

// ParseLink takes any name apart.
func ParseLink(name string) Link {
	link := Link{whole: strings.TrimSpace(name)}
	if found := wikilink().FindStringSubmatch(link.whole); found != nil {
		link = Link{Bracketed: true, whole: strings.TrimSpace(found[1]), place: ParseLink(found[2]).Target}
	}
	link.Target = link.whole
	if found := partOfFile().FindStringSubmatch(link.whole); found != nil && (link.Bracketed || !endOfName().MatchString(found[2])) {
		link.Target, link.Part = found[1], found[2]
	} else if !link.Bracketed {
		link.Target = lineInFile().ReplaceAllString(link.whole, "$1")
	}
	return link
}

// Heading is the innermost one that the link names, if any.
func (l Link) Heading() string {
	if strings.HasPrefix(l.Part, "^") {
		return ""
	}
	return l.Part[strings.LastIndexByte(l.Part, '#')+1:]
}

// readings lists what a name may stand for, the most literal first.
func readings(name string, use Use) []string {
	link, all := ParseLink(name), []string{name}
	if link.Bracketed {
		all = []string{link.place, link.whole}
	}
	if use != New {
		all = append(all, link.Target)
	}
	return slices.Compact(slices.DeleteFunc(all, func(reading string) bool { return reading == "" }))
}
