//go:build ignore

// Generate runs ANTLR on SQL.g4, and trims its output of what package ast has no use for.
package main

import (
	"go/format"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
)

// unused matches generated code that is never reached.
var unused = []*regexp.Regexp{
	// Error recovery: the first syntax error ends a parse.
	regexp.MustCompile(`(?s)errorExit:\n.*?p\.SetError\(nil\)\s*}\n`),
	regexp.MustCompile(`\t*p\.GetErrorHandler\(\)\.(Sync|ReportMatch)\(p\)\n`),
	regexp.MustCompile(`( else |\n\t*)if p\.HasError\(\) {[^}]*}`),
	regexp.MustCompile(`\t*goto errorExit.*\n`),
	// Setters of labels, and the constructors and printers of contexts that only tools call.
	regexp.MustCompile(`(?m)^func \(s \*\w+Context\) Set\w+\(v .*\n`),
	regexp.MustCompile(`(?m)^\s*// Set\w+ sets .*\n\s*Set\w+\(.*\n`),
	regexp.MustCompile(`(?ms)^func \(s \*\w+Context\) (ToStringTree|GetRuleContext)\(.*?^}\n`),
	regexp.MustCompile(`(?m)^\s*// (Get\w+ (returns|gets) |Getter signatures|Is\w+ differentiates ).*\n`),
	regexp.MustCompile(`(?m)^\s*GetParser\(\) antlr\.Parser\n|^func \(s \*\w+Context\) GetParser\(.*\n`),
	regexp.MustCompile(`(?ms)^func NewEmpty\w+Context\(.*?^}\n`),
}

// shorter rewrites code that is repeated for each rule, mostly to calls of support.go.
var shorter = []struct {
	pattern     *regexp.Regexp
	replacement string
}{
	{regexp.MustCompile(`(?ms)^(func \(s \*\w+\) All\w+\(\) \[\](I\w+Context)) {.*?^}`), "$1 { return children[$2](s) }"},
	{regexp.MustCompile(`(?ms)^(func \(s \*\w+\) \w+\(i int\) (I\w+Context)) {\n.*?^}`), "$1 { return child[$2](s, i) }"},
	{regexp.MustCompile(`(?ms)^(func \(s \*\w+\) \w+\(\) (I\w+Context)) {\n.*?^}`), "$1 { return child[$2](s, 0) }"},
	{regexp.MustCompile(`(?m)^(func \(s \*\w+\) .*) {\n\s*(return .*)\n}`), "$1 { $2 }"},
	{regexp.MustCompile(`(?m)^\t+{\n(\s*p\.SetState\(\d+\)\n\s*p\.\w+\(\w*\))\s*}`), "$1"},
	{regexp.MustCompile(`p\.GetInterpreter\(\)\.AdaptivePredict\(p\.BaseParser, p\.GetTokenStream\(\), (\d+), p\.GetParserRuleContext\(\)\)`), "p.predict($1)"},
	{regexp.MustCompile(`p\.SetError\(`), "p.GetErrorHandler().ReportError(p, "},
	{regexp.MustCompile(`\n\n+`), "\n"},
	{regexp.MustCompile(`(?m)^(// Code generated .*)\n`), "$1\n\n"},
}

func main() {
	if err := generate(); err != nil {
		log.Fatal(err)
	}
}

func generate() error {
	dir, err := os.MkdirTemp("", "grammar")
	if err != nil {
		return err
	}
	defer os.RemoveAll(dir)
	antlr := exec.Command("antlr4", "-Dlanguage=Go", "-package", "grammar", "-no-listener", "-Werror", "-o", dir, "SQL.g4")
	antlr.Stdout, antlr.Stderr = os.Stdout, os.Stderr
	if err := antlr.Run(); err != nil {
		return err
	}
	for _, name := range []string{"sql_lexer.go", "sql_parser.go"} {
		code, err := os.ReadFile(filepath.Join(dir, name))
		if err != nil {
			return err
		}
		if code, err = trim(code); err != nil {
			return err
		}
		if err := os.WriteFile(name, code, 0o666); err != nil {
			return err
		}
	}
	return nil
}

func trim(code []byte) ([]byte, error) {
	code, err := format.Source(code)
	if err != nil {
		return nil, err
	}
	for _, pattern := range unused {
		code = pattern.ReplaceAll(code, nil)
	}
	for _, s := range shorter {
		code = s.pattern.ReplaceAll(code, []byte(s.replacement))
	}
	return format.Source(code)
}
