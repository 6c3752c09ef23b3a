package console

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode"

	sqlcgen "github.com/sqlc-gen/sqlc-gen"
	"github.com/sqlc-gen/sqlc-gen/ast"
	"github.com/sqlc-gen/sqlc-gen/internal/diag"
	"github.com/sqlc-gen/sqlc-gen/logical/function"
	"github.com/sqlc-gen/sqlc-gen/runtime/output"
)

// command is one of the console's own, which start with a colon and end with their line.
type command struct {
	name string
	// argument names what may follow, unless that is one of choices.
	argument string
	choices  []string
	help     string
	run      func(c *console, ctx context.Context, argument string) error
}

func commands() []command {
	return []command{
		{"help", "FUNCTION", nil, "list these commands, or describe a function", (*console).help},
		{"tables", "", nil, "list the tables and views", (*console).tables},
		{"schema", "TABLE", nil, "show the columns of a table, a 'file', a query, or all tables", (*console).schema},
		{"plan", "QUERY", nil, "show the plan of a query, or of the last", explainer("cost")},
		{"analyze", "QUERY", nil, "run it, and show what each stage took", explainer("analyze")},
		{"code", "QUERY", nil, "show the Go that it compiles to", explainer("codegen")},
		{"codegen", "", []string{"on", "off", "auto"}, "compile all queries, none, or those that take long", (*console).setCodegen},
		{"timing", "", []string{"on", "off"}, "show how long each input takes", (*console).setTiming},
		{"format", "", output.Names, "choose how results are printed", (*console).setFormat},
		{"rows", "N", nil, "show at most N rows of a table, or all with 0", (*console).setRows},
		{"quit", "", nil, "leave, as Ctrl-D does", func(*console, context.Context, string) error { return errQuit }},
	}
}

// cutCommand splits input that is one of the console's commands. No statement starts with a colon.
func cutCommand(input string) (name, argument string, ok bool) {
	if input, ok = strings.CutPrefix(strings.TrimSpace(input), ":"); !ok {
		return "", "", false
	}
	input = strings.TrimSuffix(input, ";")
	end := strings.IndexFunc(input+" ", unicode.IsSpace)
	return strings.ToLower(input[:end]), strings.TrimSpace(input[end:]), true
}

// findCommand takes a name, or the start of only one.
func findCommand(name string) (command, error) {
	var names []string
	var starting []command
	for _, c := range commands() {
		if c.name == name {
			return c, nil
		}
		if names = append(names, c.name); strings.HasPrefix(c.name, name) {
			starting = append(starting, c)
		}
	}
	if len(starting) == 1 {
		return starting[0], nil
	}
	return command{}, fmt.Errorf("there is no command :%s%s", name, cmp.Or(diag.Suggest(name, names), "; :help lists them"))
}

func (c *console) command(ctx context.Context, name, argument string) error {
	found, err := findCommand(name)
	if err != nil {
		return err
	}
	if found.choices != nil {
		argument = strings.ToLower(argument)
	}
	if argument != "" && found.argument == "" && !slices.Contains(found.choices, argument) {
		return fmt.Errorf("the usage is %s", found.usage())
	}
	return found.run(c, ctx, argument)
}

func (c command) usage() string {
	if argument := c.argument + strings.Join(c.choices, "|"); argument != "" {
		return ":" + c.name + " [" + argument + "]"
	}
	return ":" + c.name
}

const usageWidth = 24

func (c *console) help(_ context.Context, name string) error {
	if name != "" {
		return c.describeFunction(strings.ToLower(name))
	}
	var b strings.Builder
	for _, command := range commands() {
		usage := command.usage()
		if len(usage) >= usageWidth {
			usage += "\n" + strings.Repeat(" ", usageWidth)
		}
		fmt.Fprintf(&b, "%-*s%s\n", usageWidth, usage, command.help)
	}
	return c.print(b.String() + "\nSQL ends with a semicolon, and reads files by name: SELECT * FROM 'orders.csv';\n" +
		"Tab completes, Up and Ctrl-R recall, and Ctrl-C stops a query.\n")
}

func (c *console) describeFunction(name string) error {
	for _, e := range function.Entries() {
		if e.Name == name || slices.Contains(e.Aliases, name) {
			return c.print(fmt.Sprintf("%s: %s\n  %s gives %s\n", e.Name, e.Doc, e.Example, e.Result))
		}
	}
	return fmt.Errorf("unknown function %q%s", name, diag.Suggest(name, function.Names()))
}

func (c *console) tables(ctx context.Context, _ string) error { return c.runSQL(ctx, "SHOW TABLES") }

func explainer(mode string) func(*console, context.Context, string) error {
	return func(c *console, ctx context.Context, sql string) (err error) {
		script := c.last
		if sql != "" {
			if script, err = sqlcgen.Parse(ctx, sourceName, sql); err != nil {
				return err
			}
		}
		if script == nil || len(script.Statements) != 1 {
			return errors.New("give one query, or run one first")
		}
		statement := script.Statements[0]
		explain := &ast.Explain{Loc: ast.Loc{Span: statement.Pos()}, Mode: mode, Statement: statement}
		c.last = script
		return c.run(ctx, &sqlcgen.Script{Name: sourceName, Statements: []ast.Statement{explain}})
	}
}

func (c *console) setCodegen(ctx context.Context, mode string) error {
	if mode != "" {
		if err := c.runSQL(ctx, "SET codegen = '"+mode+"'"); err != nil {
			return err
		}
	}
	return c.print("codegen is " + c.session.Codegen().String() + "\n")
}

// setTiming changes over if it is given no position.
func (c *console) setTiming(_ context.Context, position string) error {
	if c.timing = position == "on" || position == "" && !c.timing; c.timing {
		return c.print("timing is on\n")
	}
	return c.print("timing is off\n")
}

func (c *console) setFormat(_ context.Context, name string) error {
	c.flags.Format = cmp.Or(name, c.flags.Format)
	return c.print("format is " + cmp.Or(c.flags.Format, "table") + "\n")
}

func (c *console) setRows(_ context.Context, count string) error {
	if count != "" {
		n, err := strconv.ParseUint(count, 10, 31)
		if err != nil {
			return fmt.Errorf("%q is no number of rows", count)
		}
		c.flags.MaxRows = int(n)
	}
	if c.flags.MaxRows == 0 {
		return c.print("tables show all rows\n")
	}
	return c.print(fmt.Sprintf("tables show at most %d rows\n", c.flags.MaxRows))
}
