package program

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/pflag"

	"github.com/sqlc-gen/sqlc-gen/runtime/files"
	"github.com/sqlc-gen/sqlc-gen/runtime/script"
)

// Main is the whole of a built executable's main function.
func Main(s *script.Script, formats ...files.Format) {
	p := &Process{Name: filepath.Base(os.Args[0]), Stdin: os.Stdin, Stdout: os.Stdout, Stderr: os.Stderr}
	os.Exit(p.Run(func(ctx context.Context) error {
		var flags Flags
		set := pflag.NewFlagSet(p.Name, pflag.ContinueOnError)
		set.SortFlags = false
		flags.AddData(set)
		flags.AddOutput(set)
		flags.AddLimits(set)
		flags.AddProfile(set)
		set.Lookup("init").Hidden = true
		help := set.BoolP("help", "h", false, "show this help")
		if err := set.Parse(os.Args[1:]); err != nil {
			return Usagef("%w; see %s --help", err, p.Name)
		}
		switch {
		case *help:
			_, err := fmt.Fprintf(p.Stdout, "Usage: %s [flags] [NAME]\n\n%s\nFlags:\n%s", p.Name, describe(s), set.FlagUsages())
			return err
		case set.NArg() > 1:
			return Usagef("give at most one statement's name; see %s --help", p.Name)
		}
		return flags.Profiled(ctx, func(ctx context.Context) error { return p.RunScript(ctx, s, set.Arg(0), &flags, formats) })
	}))
}

// RunScript runs a built script, or its statement of the given name if that is not empty.
// It checks the command line and the inputs' schemas before it reads or writes any row.
func (p *Process) RunScript(ctx context.Context, s *script.Script, name string, flags *Flags, formats files.Formats) error {
	steps := s.Steps
	if name != "" {
		if steps = s.Only(name); steps == nil {
			return UnknownName(name, s.Names())
		}
	}
	r := NewRunner(flags.Settings, files.Config{Formats: formats, Stdin: p.Stdin, Warn: p.Warn})
	call, err := flags.Call(p.Stdout, formats)
	if err == nil {
		r.Locations, err = flags.locations(s, formats)
	}
	if err == nil {
		err = flags.check(s, steps)
	}
	if err != nil {
		return err
	}
	return r.DoAll(ctx, steps, call, p.LimitHeap)
}

// DoAll runs steps of a built script, once it has checked their inputs' schemas.
// Before each, onLimit is told the runner's Footprint, unless it is nil.
func (r *Runner) DoAll(ctx context.Context, steps []*script.Step, call Call, onLimit func(bytes int64)) error {
	declares := func(step *script.Step) bool { return step.Action == script.Declare }
	for _, step := range steps {
		if declares(step) {
			if err := r.Do(ctx, step, call); err != nil {
				return at(step, err)
			}
		}
	}
	if err := r.checkInputs(ctx, steps); err != nil {
		return err
	}
	for _, step := range slices.DeleteFunc(slices.Clone(steps), declares) {
		if onLimit != nil {
			onLimit(r.Footprint())
		}
		if err := r.Do(ctx, step, call); err != nil {
			return at(step, err)
		}
	}
	return nil
}

func (f *Flags) check(s *script.Script, steps []*script.Step) error {
	if f.Init != "" {
		return Usagef("--init is not supported once a script is built; give it to sqlc-gen build")
	}
	if err := f.Params.CheckKnown(params(s.Steps)); err != nil {
		return err
	}
	results := 0
	for _, step := range steps {
		if step.Prints() {
			results++
		}
		if t := step.Definition; t != nil && f.Tables[strings.ToLower(t.Name)] != nil {
			continue // its location, and so any parameter in that, is overridden
		}
		if err := f.Params.Check(step.Params()); err != nil {
			return err
		}
	}
	if results > 1 && f.Output != "" && f.Output != "-" {
		return ErrSeveralResults
	}
	return nil
}

// locations returns where -t and --data put a built script's tables.
func (f *Flags) locations(s *script.Script, formats files.Formats) (map[string][]string, error) {
	locations, unused, err := Locate(s, f.DataDir, f.Tables, formats)
	if len(unused) == 0 {
		return locations, err
	}
	var known []string
	for _, t := range movableTables(s) {
		known = append(known, t.Name)
	}
	return nil, Usagef("there is no table %q%s", unused[0], choices("tables", known))
}

func movableTables(s *script.Script) []*script.Table {
	return slices.DeleteFunc(fileTables(s), func(t *script.Table) bool { return t.Files.Written })
}

// Locate returns a runner's Locations for a built script, from a data folder and from paths by name in lower
// case, and those names that no table has. A table that was a path in the SQL also goes by that path's stem.
func Locate(s *script.Script, dataDir string, given map[string][]string, formats files.Formats) (_ map[string][]string, unknown []string, _ error) {
	inData := map[string]string{}
	if dataDir != "" {
		found, err := files.Tables(dataDir, formats)
		if err != nil {
			return nil, nil, err
		}
		for name, path := range found {
			inData[strings.ToLower(name)] = path
		}
	}
	locations, unused := map[string][]string{}, maps.Clone(given)
	for _, t := range movableTables(s) {
		name := strings.ToLower(t.Name)
		stem := files.NameOf(name).Stem
		switch {
		case given[name] != nil:
			locations[name] = given[name]
		case given[stem] != nil:
			locations[name] = given[stem]
		case inData[stem] != "":
			locations[name] = []string{inData[stem]}
		case dataDir != "" && t.Files.InData:
			return nil, nil, fmt.Errorf("%s has no file or folder for table %s", dataDir, t.Name)
		}
		delete(unused, name)
		delete(unused, stem)
	}
	return locations, slices.Sorted(maps.Keys(unused)), nil
}

// checkInputs compares each table's files with its schema. Those that a COPY may yet write are left to their scan.
func (r *Runner) checkInputs(ctx context.Context, steps []*script.Step) error {
	checked, afterCopy := map[int]bool{}, false
	for _, step := range steps {
		for _, q := range step.Queries() {
			for _, number := range q.Tables {
				t := r.tables[number]
				if checked[number] || t.Files == nil {
					continue
				}
				checked[number] = true
				_, err := t.source()
				if err == nil {
					err = t.Files.Check(ctx)
				}
				if err != nil && (!afterCopy || !errors.Is(err, fs.ErrNotExist)) {
					return err
				}
			}
		}
		afterCopy = afterCopy || step.Action == script.Copy
	}
	return nil
}

// stepError is a failure at a statement of a built script.
type stepError struct {
	step *script.Step
	err  error
}

func at(step *script.Step, err error) error {
	if step.Place == "" {
		return err
	}
	return stepError{step, err}
}

func (e stepError) Error() string { return e.step.Place + ": " + e.err.Error() + "\n" + e.step.Excerpt }
func (e stepError) Unwrap() error { return e.err }
func (e stepError) Placed() bool  { return true }
