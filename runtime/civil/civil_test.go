package civil

import (
	"math/rand/v2"
	"testing"
	"time"
)

func TestCalendarAgreesWithTime(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	dates := []int64{InfiniteDate - 1, 1 - InfiniteDate}
	for i := range int64(daysPerEra + 800) {
		dates = append(dates, i-730000, random.Int64N(2*InfiniteDate-2)-InfiniteDate+1)
	}
	for _, days := range dates {
		want := time.Unix(days*86400, 0).UTC()
		year, month, day := Split(days)
		isoYear, week := ISOWeek(days)
		wantISOYear, wantWeek := want.ISOWeek()
		back, ok := Date(year, month, day)
		got := [...]int64{year, month, day, YearDay(days), Weekday(days), isoYear, week, MonthLength(year, month), back}
		wanted := [...]int{
			want.Year(), int(want.Month()), want.Day(), want.YearDay(), int(want.Weekday()), wantISOYear, wantWeek,
			time.Date(want.Year(), want.Month()+1, 0, 0, 0, 0, 0, time.UTC).Day(), int(days),
		}
		for i := range got {
			if got[i] != int64(wanted[i]) || !ok {
				t.Fatalf("day %d: got %v, %v; want %v", days, got, ok, wanted)
			}
		}
	}
}

func TestImpossibleDates(t *testing.T) {
	for _, d := range [][3]int64{{1900, 2, 29}, {2024, 4, 31}, {2024, 0, 1}, {2024, 13, 1}, {2024, 1, 0}, {6e6, 1, 1}, {-6e6, 1, 1}, {1 << 62, 1, 1}} {
		if days, ok := Date(d[0], d[1], d[2]); ok {
			t.Errorf("Date%v = %d", d, days)
		}
	}
}

func TestTimestampsBefore1970(t *testing.T) {
	if date, clock := DateOf(-1), TimeOf(-1); date != -1 || clock != Day-1 {
		t.Errorf("got day %d and time %d", date, clock)
	}
}
