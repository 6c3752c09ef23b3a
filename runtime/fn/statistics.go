package fn

import (
	"math"

	"github.com/sqlc-gen/sqlc-gen/runtime/vec"
	"github.com/sqlc-gen/sqlc-gen/runtime/wide"
)

// The functions here finish aggregates.

// Average returns sum / 10^scale / count. It carries what each rounding loses, so only the last one counts.
func Average(sum vec.Int128, count, scale int64) float64 {
	unit := math.Pow10(int(scale))
	dividend, divisor := wide.Float(sum), float64(float64(count)*unit)
	quotient := dividend / divisor
	if math.Abs(dividend) < exactInDouble && divisor < exactInDouble {
		return quotient
	}
	lost := math.FMA(-quotient, divisor, dividend) - quotient*math.FMA(float64(count), unit, -divisor)
	if rounded, ok := wide.FromFloat(dividend); ok {
		lost += wide.Float(wide.Sub(sum, rounded))
	}
	return quotient + lost/divisor
}

// AverageInt returns the mean of times, to the nearest microsecond.
func AverageInt(sum vec.Int128, count int64) int64 {
	return int64(wide.QuoRounded(sum, vec.Widen(max(count, 1))).Lo)
}

// AveragePeriod returns the mean of intervals. What is left of each part passes to the next smaller.
func AveragePeriod(sum vec.Period, count int64) vec.Period {
	count = max(count, 1)
	months, days := int64(sum.Months), int64(sum.Days)
	days += months % count * daysPerMonth
	micros, _ := wide.QuoRem(vec.Product(days%count, vec.MicrosPerDay).Add(vec.Widen(sum.Micros)), vec.Widen(count))
	return vec.Period{Months: int32(months / count), Days: int32(days / count), Micros: int64(micros.Lo)}
}

// PerDegree divides a sum over n rows by the degrees of freedom that remain, if any do.
func PerDegree(sum float64, n, used int64) (float64, bool) { return sum / float64(n-used), n > used }

// Correlation is Pearson's, from a population's covariance and variances.
func Correlation(covariance, varianceX, varianceY float64) float64 {
	return covariance / (math.Sqrt(varianceX) * math.Sqrt(varianceY))
}

// Determination is the square of Correlation, if x varies. A y that does not is wholly explained.
func Determination(covariance, varianceX, varianceY float64) (float64, bool) {
	if varianceY == 0 {
		return 1, varianceX != 0
	}
	r := Correlation(covariance, varianceX, varianceY)
	return r * r, varianceX != 0
}

// DiscreteRank returns the first rank, from 0, at which a fraction of n values is reached. A negative fraction counts from the top.
func DiscreteRank(n int64, fraction float64) int64 {
	rank := max(n-int64(float64(n)-float64(float64(n)*math.Abs(fraction))), 1) - 1
	if math.Signbit(fraction) {
		return n - 1 - rank
	}
	return rank
}

// ContinuousRank is the position a fraction of the way from the first of n ranks to the last, or back if it is negative.
func ContinuousRank(n int64, fraction float64) float64 {
	if math.Signbit(fraction) {
		fraction++
	}
	return float64(n-1) * fraction
}

// Interpolate returns the number a part of the way from lo up to hi, truncated.
func Interpolate(lo, hi vec.Int128, part float64) vec.Int128 {
	gap, ok := SubtractHugeInt(hi, lo)
	step := wide.Float(gap) * part
	if !ok {
		lo, step = vec.Int128{}, wide.Float(lo)*(1-part)+wide.Float(hi)*part
	}
	whole, _ := wide.FromFloat(math.Floor(step))
	x := lo.Add(whole)
	return x.Add(vec.Widen(vec.Bit(x.Hi < 0 && step != math.Floor(step))))
}

// QuantilePosition returns the position of a discrete quantile in a sorted list.
func QuantilePosition(list string, fraction float64) int64 {
	return DiscreteRank(ElementCount(list), fraction) + 1
}

// WideQuantile returns the continuous quantile of a sorted list of WideKind.
func WideQuantile(list string, fraction float64) vec.Int128 {
	rank, part := math.Modf(ContinuousRank(ElementCount(list), fraction))
	lo, _ := WideAt(list, int64(rank)+1)
	hi, _ := WideAt(list, int64(rank+math.Ceil(part))+1)
	return Interpolate(lo, hi, part)
}

// SortKey returns bytes that compare in the order wanted of an element. No key is the start of another.
func SortKey(element string, descending, nullsFirst bool) string {
	if vec.Element(element) == vec.NullElement {
		if nullsFirst {
			return "\x00"
		}
		return "\xff"
	}
	if !descending {
		return element
	}
	key := []byte(element)
	for i := range key {
		key[i] = ^key[i]
	}
	return vec.AsString(key)
}

// JoinList joins the texts in a list that are not NULL.
func JoinList(list, separator string) string {
	joined, between := make([]byte, 0, len(list)), ""
	for list != "" {
		var e vec.Element
		if e, list = vec.NextElement(list); !e.IsNull() {
			joined, between = append(append(joined, between...), e.Text()...), separator
		}
	}
	return vec.AsString(joined)
}
