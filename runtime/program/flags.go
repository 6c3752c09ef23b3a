package program

import (
	"errors"
	"strings"

	"github.com/spf13/pflag"
)

// Flags are the options that the sqlc-gen command shares with the executables that it builds.
type Flags struct {
	DataDir string
	// Tables holds paths by table name.
	Tables map[string][]string
	Params Params
	Init   string

	Format, Output string
	// MaxRows, if not 0, is the most that a table on a terminal shows.
	MaxRows    int
	CPUProfile string
	Settings
}

// AddData defines the flags that say where tables and parameters come from.
func (f *Flags) AddData(set *pflag.FlagSet) {
	f.Tables, f.Params = map[string][]string{}, Params{}
	set.StringVar(&f.DataDir, "data", "", "make a table of each data file and subfolder in `DIR`")
	set.FuncP("table", "t", "read a table from a file, folder, glob or - for standard input: `NAME=PATH`", assignTo(f.Tables))
	set.FuncP("param", "p", "give a parameter, or repeat to give a list: `NAME=VALUE`", assignTo(f.Params))
	set.StringVar(&f.Init, "init", "", "run the declarations in `FILE` first")
}

func assignTo(values map[string][]string) func(string) error {
	return func(assignment string) error {
		name, value, ok := strings.Cut(assignment, "=")
		if name = strings.ToLower(name); !ok || name == "" {
			return errors.New("it must be a name, = and a value")
		}
		values[name] = append(values[name], value)
		return nil
	}
}

// AddOutput defines the flags that say how results are printed.
func (f *Flags) AddOutput(set *pflag.FlagSet) {
	set.StringVar(&f.Format, "format", "", "print results as `FORMAT`: table, csv, tsv, json, jsonl, markdown or parquet\n"+
		"(default by the name of -o, table on a terminal, otherwise csv)")
	set.StringVarP(&f.Output, "output", "o", "", "write the result to `PATH`, whole or not at all")
}

// AddProfile defines the flag that Profiled follows.
func (f *Flags) AddProfile(set *pflag.FlagSet) {
	set.StringVar(&f.CPUProfile, "cpuprofile", "", "write a CPU profile to `FILE`; go tool pprof -tags shows its stages")
}

// AddLimits defines the flags that bound what queries use.
func (f *Flags) AddLimits(set *pflag.FlagSet) {
	setting := func(name, usage string) {
		set.Func(strings.ReplaceAll(name, "_", "-"), usage, func(value string) error { return f.Set(name, value) })
	}
	setting("threads", "use at most `N` threads (default one for each processor)")
	setting("memory_limit", "spill to disk to keep a query within `SIZE`, such as 500MB (default 80% of memory)")
	setting("temp_dir", "spill to `DIR` (default the system's temporary folder)")
}
