package console

import (
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"
	"unicode"

	sqlcgen "github.com/sqlc-gen/sqlc-gen"
	"github.com/sqlc-gen/sqlc-gen/ast"
	"github.com/sqlc-gen/sqlc-gen/logical/function"
	"github.com/sqlc-gen/sqlc-gen/runtime/output"
	"github.com/sqlc-gen/sqlc-gen/runtime/vec"
)

var keywords = sync.OnceValue(ast.Keywords)

// candidate is a word that may stand at the cursor.
type candidate struct{ text, group string }

// completion is the start of a word, and the words that begin so in either case.
type completion struct {
	typed      string
	candidates []candidate
}

func (m *completion) offer(group string, words ...string) {
	for _, word := range words {
		start := word
		if !strings.HasPrefix(m.typed, `"`) {
			start = strings.TrimPrefix(word, `"`)
		}
		matches := len(start) >= len(m.typed) && strings.EqualFold(start[:len(m.typed)], m.typed)
		known := func(c candidate) bool { return strings.EqualFold(c.text, word) }
		if matches && output.Printable(word, "") == word && (group == "paths" || !slices.ContainsFunc(m.candidates, known)) {
			m.candidates = append(m.candidates, candidate{word, group})
		}
	}
}

// offerNames quotes the names that need it, even if no quote is typed, and all of them if one is.
func (m *completion) offerNames(group string, names []string) {
	for _, name := range names {
		if strings.HasPrefix(m.typed, `"`) {
			m.offer(group, `"`+strings.ReplaceAll(name, `"`, `""`)+`"`)
		} else {
			m.offer(group, sqlName(name))
		}
	}
}

// complete finds what may stand at the end of before. After is the rest of the input, which may name the tables.
func (c *console) complete(ctx context.Context, before, after string) (m completion) {
	tokens := ast.Tokens(before)
	if n := len(tokens); n > 0 && tokens[n-1].End == len(before) && tokens[n-1].Kind != ast.SymbolToken {
		m.typed, tokens = before[tokens[n-1].Start:], tokens[:n-1]
	}
	previous := ""
	if n := len(tokens); n > 0 {
		previous = strings.ToUpper(before[tokens[n-1].Start:tokens[n-1].End])
	}
	name, _, isCommand := cutCommand(before)
	command, _ := findCommand(name)
	switch trimmed := strings.TrimSpace(before); {
	case isCommand && !strings.ContainsFunc(strings.TrimLeftFunc(before, unicode.IsSpace), unicode.IsSpace):
		m.typed = trimmed[1:]
		for _, command := range commands() {
			m.offer("commands", command.name)
		}
	case isCommand && command.choices != nil:
		m.offer("choices", command.choices...)
	case isCommand && command.name == "help":
		m.offer("functions", function.Names()...)
	case strings.HasPrefix(m.typed, "'"):
		m.offerPaths()
	case isCommand && command.name == "schema", slices.Contains([]string{"FROM", "JOIN", "TABLE", "INTO", "DESCRIBE", "VIEW"}, previous):
		m.offerNames("tables", c.session.Tables())
	default:
		m.offerNames("columns", c.columns(ctx, before+after))
		if previous != "." && m.typed != "" {
			m.offerNames("tables", c.session.Tables())
			m.offerWords()
		}
	}
	return m
}

// offerWords gives keywords in the case of the last letter typed.
func (m *completion) offerWords() {
	if unicode.IsLower(rune(m.typed[len(m.typed)-1])) {
		m.offer("keywords", mapped(keywords(), strings.ToLower)...)
	} else {
		m.offer("keywords", keywords()...)
	}
	m.offer("functions", function.Names()...)
}

// offerPaths completes the last part of the path in an open string.
func (m *completion) offerPaths() {
	folder, start := filepath.Split(m.typed[1:])
	entries, _ := os.ReadDir(filepath.Clean(strings.ReplaceAll(folder, "''", "'"))) // most strings are no paths
	m.typed = start
	for _, entry := range entries {
		name, end := strings.ReplaceAll(entry.Name(), "'", "''"), "'"
		if info, err := os.Stat(filepath.Join(folder, entry.Name())); err == nil && info.IsDir() {
			end = "/"
		}
		if start != "" || !strings.HasPrefix(name, ".") {
			m.offer("paths", name+end)
		}
	}
}

// patience bounds the wait for the columns of tables that have not been read yet.
const patience = 2 * time.Second

// columns names the columns and struct members of the tables and files that sql mentions, or of all tables if it mentions none.
func (c *console) columns(ctx context.Context, sql string) (names []string) {
	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	for _, source := range c.sources(sql) {
		if script, err := sqlcgen.Parse(ctx, sourceName, "SELECT * FROM "+source); err == nil {
			fields, _ := c.session.Columns(ctx, script.Statements[0]) // running the statement will tell what is wrong
			names = appendNames(names, fields)
		}
	}
	return names
}

func (c *console) sources(sql string) (mentioned []string) {
	tables, previous := mapped(c.session.Tables(), sqlName), ""
	for _, t := range ast.Tokens(sql) {
		word := sql[t.Start:t.End]
		isTable := slices.ContainsFunc(tables, func(table string) bool { return strings.EqualFold(strings.Trim(table, `"`), strings.Trim(word, `"`)) })
		if isTable || t.Kind == ast.StringToken && (previous == "FROM" || previous == "JOIN") && isStored(strings.Trim(word, "'")) {
			mentioned = append(mentioned, word)
		}
		previous = strings.ToUpper(word)
	}
	if mentioned == nil {
		return tables
	}
	return mentioned
}

// isStored reports whether looking into a path uses nothing up, as it would a pipe.
func isStored(path string) bool {
	info, err := os.Stat(path)
	return err != nil || info.IsDir() || info.Mode().IsRegular()
}

func appendNames(names []string, fields []vec.Field) []string {
	for _, f := range fields {
		if names = append(names, f.Name); f.Type.ID == vec.Struct {
			names = appendNames(names, f.Type.Fields)
		}
	}
	return names
}
