package runtime_test

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/sqlc-gen/sqlc-gen/runtime"
)

func ExampleDecimal() {
	price := runtime.NewDecimal(1990, 2)
	fmt.Println(price, price.Float64(), price.Compare(runtime.NewDecimal(199, 1)))
	// Output: 19.90 19.9 0
}

func ExampleDate() {
	day := runtime.NewDate(1969, time.December, 31)
	text, _ := json.Marshal(day + 60)
	fmt.Println(int(day), day.Time(), string(text))
	// Output: -1 1969-12-31 00:00:00 +0000 UTC "1970-03-01"
}

func ExampleInterval() {
	wait := runtime.Interval{Days: 2, Micros: time.Hour.Microseconds()}
	fmt.Println(wait, "is", wait.Duration())
	// Output: 2 days 01:00:00 is 49h0m0s
}

func TestDecimalsKeepTheirDigitsAndOrder(t *testing.T) {
	nines := strings.Repeat("9", 38)
	ascending := []string{"-" + nines, "-1.50", "-0.01", "0", "0." + nines, "1.000", "12.5", nines}
	var previous runtime.Decimal
	for i, text := range ascending {
		d, err := runtime.ParseDecimal(text)
		if err != nil || d.String() != text {
			t.Errorf("ParseDecimal(%s) = %s, %v", text, d, err)
		}
		if i > 0 && (previous.Compare(d) != -1 || d.Compare(previous) != 1) {
			t.Errorf("%s is not below %s", previous, d)
		}
		previous = d
	}
	for _, text := range []string{"", ".", "1e3", "1.2.3", "1.5 ", "1" + nines} {
		if d, err := runtime.ParseDecimal(text); err == nil {
			t.Errorf("ParseDecimal(%q) = %s", text, d)
		}
	}
}

func TestUnscaledNeverRounds(t *testing.T) {
	d := runtime.NewDecimal(-1250, 3)
	for _, c := range []struct {
		precision, scale int
		want             int64
	}{{3, 2, -125}, {6, 5, -125000}, {2, 2, 0}, {9, 1, 0}} {
		got, ok := d.Unscaled(c.precision, c.scale)
		if ok != (c.want != 0) || ok && int64(got.Lo) != c.want {
			t.Errorf("as DECIMAL(%d,%d): %v, %v", c.precision, c.scale, got, ok)
		}
	}
}
