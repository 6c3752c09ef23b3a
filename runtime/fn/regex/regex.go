package regex

import (
	"strings"
	"unicode"

	"github.com/sqlc-gen/sqlc-gen/runtime/fn"
	"github.com/sqlc-gen/sqlc-gen/runtime/vec"
)

const (
	errNoSuchGroup = vec.Fault("the pattern has no group of that number")
	errBadEscape   = vec.Fault("in a replacement, a backslash must come before a digit or another backslash")
)

// Matches reports whether s holds a match of the expected pattern, which is valid.
func Matches(s string, p *Patterns) bool { return p.usual.matches(s) }

// MatchesAny is Matches for any pattern.
func MatchesAny(s, source string, p *Patterns) (bool, error) {
	re, err := p.find(source)
	return err == nil && re.matches(s), err
}

// Extract returns a group of the first match, or "". Group 0 is the whole match.
func Extract(s, source string, n int64, p *Patterns) (string, error) {
	re, err := p.find(source)
	if err != nil {
		return "", err
	}
	if n < 0 {
		return "", errNoSuchGroup
	}
	text, _ := group(s, re.first(s), n)
	return text, nil
}

// ExtractGroups returns a struct of the first n groups of the expected pattern's first match.
func ExtractGroups(s string, n int64, p *Patterns) string {
	var members []byte
	match := p.usual.first(s)
	for i := range n {
		text, _ := group(s, match, i+1)
		members = vec.AppendText(members, text)
	}
	return vec.AsString(members)
}

// ExtractAll lists a group of each match, with NULL where it took no part.
func ExtractAll(s, source string, n int64, p *Patterns) (string, error) {
	re, err := p.find(source)
	if err != nil {
		return "", err
	}
	if n < 0 || n > int64(re.NumSubexp()) {
		return "", errNoSuchGroup
	}
	var list []byte
	for _, match := range re.FindAllStringSubmatchIndex(s, -1) {
		if text, ok := group(s, match, n); ok {
			list = vec.AppendText(list, text)
		} else {
			list = vec.AppendNull(list)
		}
	}
	return vec.AsString(list), nil
}

// Replace replaces the first match, or with the option g every match. In the replacement, \1 is group 1.
func Replace(s, source, replacement string, p *Patterns) (string, error) {
	re, err := p.find(source)
	if err != nil || !strings.Contains(s, re.required) {
		return s, err
	}
	limit := 1
	if strings.Contains(p.options, "g") {
		limit = -1
	}
	out, done := make([]byte, 0, len(s)), 0
	for _, match := range re.FindAllStringSubmatchIndex(s, limit) {
		if out, err = expand(append(out, s[done:match[0]]...), replacement, s, match); err != nil {
			return "", err
		}
		done = match[1]
	}
	return vec.AsString(append(out, s[done:]...)), nil
}

func expand(dst []byte, replacement, s string, match []int) ([]byte, error) {
	for len(dst) <= fn.MaxText {
		before, after, escaped := strings.Cut(replacement, `\`)
		switch dst = append(dst, before...); {
		case !escaped:
			return dst, nil
		case strings.HasPrefix(after, `\`):
			dst = append(dst, '\\')
		case after == "" || after[0]-'0' > 9:
			return nil, errBadEscape
		case int(after[0]-'0') >= len(match)/2:
			return nil, errNoSuchGroup
		default:
			text, _ := group(s, match, int64(after[0]-'0'))
			dst = append(dst, text...)
		}
		replacement = after[1:]
	}
	return nil, fn.ErrTooLong
}

// Split lists the parts of s between matches.
func Split(s, source string, p *Patterns) (string, error) {
	re, err := p.find(source)
	if err != nil || s == "" {
		return fn.EncodeText(nil, s, false), err
	}
	var list []byte
	for _, part := range re.Split(s, -1) {
		list = vec.AppendText(list, part)
	}
	return vec.AsString(list), nil
}

// Escape returns the pattern that matches just s.
func Escape(s string) string {
	var escaped strings.Builder
	for _, r := range s {
		if r <= unicode.MaxASCII && r != '_' && !unicode.IsLetter(r) && !unicode.IsDigit(r) {
			escaped.WriteByte('\\')
		}
		escaped.WriteRune(r)
	}
	return escaped.String()
}
