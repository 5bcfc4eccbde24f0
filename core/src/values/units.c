#include "values/units.h"

/* A conversion is exact within a system and rounded between two. */
enum { SI, US, CALENDAR, BINARY, OTHER };

/* Dimension, system, size as top / bottom * 10^exponent, and names. Where two rows share a name and neither has the
 * preferred dimension, the first wins. Areas, volumes, speeds and accelerations are also found by their size. */
// clang-format off
#define UNITS(X) \
    X(TIME, SI, 1, 1, 0, "seconds?|secs?|s") \
    X(TIME, SI, 60, 1, 0, "minutes?|mins?|m") \
    X(TIME, SI, 3600, 1, 0, "hours?|hrs?|h") \
    X(TIME, SI, 86400, 1, 0, "days?|nights?|d") \
    X(TIME, SI, 604800, 1, 0, "weeks?|wks?|w") \
    X(TIME, SI, 1209600, 1, 0, "fortnights?") \
    X(TIME, CALENDAR, 2592000, 1, 0, "months?|mos?|mths?") \
    X(TIME, CALENDAR, 31536000, 1, 0, "years?|yrs?|y") \
    X(TIME, CALENDAR, 31536000, 1, 1, "decades?") \
    X(TIME, CALENDAR, 31536000, 1, 2, "century|centuries") \
    X(MONEY, SI, 1, 1, 0, "dollars?|us dollars?|bucks?|euros?|pounds?|pounds? sterling|quid|yen|yuan|rupees?|pesos?|" \
      "francs?|kronor|kroner?|krona|reais|rand|rubles?|roubles?|lira|dirhams?|shekels?|naira|baht|zloty|$|£|€|¥|₹|" \
      ND_CURRENCY_CODES) \
    X(MONEY, SI, 1, 1, -2, "cents?|pence|penny|pennies|paise|centavos?|centimes?|¢|p|c") \
    X(SHARE, SI, 1, 1, -2, "%|％|percent|per cent|percentage|percentage points?|pct") \
    X(SHARE, SI, 1, 1, 0, "") \
    X(TEMPERATURE, SI, 1, 1, 0, "celsius|centigrade|celcius|℃|c") \
    X(TEMPERATURE, US, 5, 9, 0, "fahrenheit|farenheit|℉|f") \
    X(TEMPERATURE, OTHER, 1, 1, 0, "kelvins?|k") \
    X(NO_DIMENSION, SI, 1, 1, 0, "degrees?|degs?|°|º") \
    X(LENGTH, US, 3048, 1, -4, "foot|feet|ft|'|’|′") \
    X(LENGTH, US, 254, 1, -4, "inch|inches|in|\"|''|”|″") \
    X(MASS, US, 635029318, 1, -5, "stones?|st") \
    X(MASS, US, 45359237, 1, -5, "pounds?|lbs?") \
    X(MASS, US, 45359237, 16, -5, "ounces?|oz") \
    X(LENGTH, SI, 1, 1, 0, "meters?|metres?|m") \
    X(LENGTH, SI, 1, 1, -2, "centimeters?|centimetres?|cms?") \
    X(LENGTH, SI, 1, 1, 3, "kilometers?|kilometres?|kms?|k") \
    X(ANGLE, OTHER, 17453292519943, 1, -15, "") \
    X(NO_DIMENSION, SI, 1, 1, 0, "") \
    X(NO_DIMENSION, SI, 1, 1, 0, "") \
    X(NO_DIMENSION, SI, 1, 1, 3, "") \
    X(NO_DIMENSION, SI, 1, 1, 6, "") \
    X(NO_DIMENSION, SI, 1, 1, 9, "") \
    X(ANGLE, SI, 1, 1, 0, "radians?|rad") \
    X(MOLARITY, SI, 1, 1, 0, "molar|molarity|mol/l|moles? per liter|moles? per litre|M") \
    X(MOLARITY, SI, 1, 1, -3, "millimolar|mmol/l|mM") \
    X(MOLARITY, SI, 1, 1, -6, "micromolar|µM|μM|uM") \
    X(MOLARITY, SI, 1, 1, -9, "nanomolar") \
    X(SUBSTANCE, SI, 1, 1, 0, "moles?|mol") \
    X(SUBSTANCE, SI, 1, 1, -3, "millimoles?|mmol") \
    X(SUBSTANCE, SI, 1, 1, -6, "micromoles?|µmol|μmol|umol") \
    X(LENGTH, SI, 1, 1, -3, "millimeters?|millimetres?|mm") \
    X(LENGTH, SI, 1, 1, -1, "decimeters?|decimetres?") \
    X(LENGTH, SI, 1, 1, -6, "micrometers?|micrometres?|microns?|µm|μm") \
    X(LENGTH, SI, 1, 1, -9, "nanometers?|nanometres?|nm") \
    X(LENGTH, SI, 1, 1, -10, "angstroms?|Å") \
    X(LENGTH, SI, 1, 1, -12, "picometers?|picometres?") \
    X(LENGTH, US, 9144, 1, -4, "yards?|yds?") \
    X(LENGTH, US, 1609344, 1, -3, "miles?|mi") \
    X(LENGTH, OTHER, 1852, 1, 0, "nautical miles?|nmi") \
    X(LENGTH, OTHER, 149597870700, 1, 0, "astronomical units?|AU") \
    X(LENGTH, CALENDAR, 9460730472580800, 1, 0, "light years?|lightyears?") \
    X(TIME, SI, 1, 1, -3, "milliseconds?|millisecs?|millis|msecs?|ms") \
    X(TIME, SI, 1, 1, -6, "microseconds?|µs|μs") \
    X(TIME, SI, 1, 1, -9, "nanoseconds?|ns") \
    X(MASS, SI, 1, 1, 0, "grams?|grammes?|g") \
    X(MASS, SI, 1, 1, 3, "kilograms?|kilogrammes?|kilos?|kgs?") \
    X(MASS, SI, 1, 1, -3, "milligrams?|mg") \
    X(MASS, SI, 1, 1, -6, "micrograms?|mcg|µg|μg|ug") \
    X(MASS, SI, 1, 1, -9, "nanograms?|ng") \
    X(MASS, SI, 1, 1, 6, "tonnes?|metric tons?|tons?|t|MT") \
    X(VOLUME, SI, 1, 1, 0, "liters?|litres?|ltrs?|l") \
    X(VOLUME, SI, 1, 1, -1, "deciliters?|decilitres?|dl") \
    X(VOLUME, SI, 1, 1, -2, "centiliters?|centilitres?|cl") \
    X(VOLUME, SI, 1, 1, -3, "milliliters?|millilitres?|mls?|mils?|cc") \
    X(LENGTH, SI, 1, 1, -3, "mils?") \
    X(VOLUME, SI, 1, 1, 3, "") \
    X(VOLUME, SI, 1, 1, -6, "microliters?|microlitres?|µl|μl|ul") \
    X(VOLUME, US, 16387064, 1, -9, "") \
    X(VOLUME, US, 28316846592, 1, -9, "") \
    X(VOLUME, US, 764554857984, 1, -9, "") \
    X(VOLUME, US, 3785411784, 1, -9, "gallons?|gal") \
    X(VOLUME, US, 3785411784, 4, -9, "quarts?|qt") \
    X(VOLUME, US, 3785411784, 8, -9, "pints?") \
    X(VOLUME, US, 3785411784, 16, -9, "cups?") \
    X(VOLUME, US, 3785411784, 128, -9, "fluid ounces?|fl.? oz|floz|ounces?|oz") \
    X(VOLUME, US, 3785411784, 256, -9, "tablespoons?|tbsp") \
    X(VOLUME, US, 3785411784, 768, -9, "teaspoons?|tsp") \
    X(AREA, SI, 1, 1, 0, "sqm") \
    X(AREA, SI, 1, 1, -4, "") \
    X(AREA, SI, 1, 1, -6, "") \
    X(AREA, SI, 1, 1, 4, "hectares?|ha") \
    X(AREA, SI, 1, 1, 6, "") \
    X(AREA, US, 9290304, 1, -8, "sqft") \
    X(AREA, US, 64516, 1, -8, "") \
    X(AREA, US, 83612736, 1, -8, "") \
    X(AREA, US, 40468564224, 1, -7, "acres?") \
    X(AREA, US, 2589988110336, 1, -6, "") \
    X(FORCE, SI, 1, 1, 0, "newtons?|n") \
    X(FORCE, SI, 1, 1, 3, "kilonewtons?|kn") \
    X(FORCE, US, 44482216, 1, -7, "pounds?|lbs?|lbf|pounds? force") \
    X(SPEED, SI, 1, 1, 0, "mps|ms") \
    X(SPEED, SI, 1, 1, 3, "") \
    X(SPEED, SI, 1, 1, -2, "") \
    X(SPEED, OTHER, 5, 18, 0, "kmp?h|kph") \
    X(SPEED, US, 44704, 1, -5, "mph") \
    X(SPEED, US, 3048, 1, -4, "") \
    X(SPEED, CALENDAR, 463, 900, 0, "knots?|kts?|kn") \
    X(ACCELERATION, SI, 1, 1, 0, "") \
    X(ACCELERATION, SI, 1, 1, -2, "") \
    X(ACCELERATION, US, 3048, 1, -4, "") \
    X(DATA, SI, 1, 1, 0, "bytes?") \
    X(DATA, SI, 1, 1, 3, "kilobytes?|kb") \
    X(DATA, SI, 1, 1, 6, "megabytes?|megs?|mb|m") \
    X(DATA, SI, 1, 1, 9, "gigabytes?|gigs?|gb|g") \
    X(DATA, SI, 1, 1, 12, "terabytes?|tb") \
    X(DATA, SI, 1, 1, 15, "petabytes?|pb") \
    X(DATA, BINARY, 1024, 1, 0, "kibibytes?|kib") \
    X(DATA, BINARY, 1048576, 1, 0, "mebibytes?|mib") \
    X(DATA, BINARY, 1073741824, 1, 0, "gibibytes?|gib") \
    X(DATA, BINARY, 1099511627776, 1, 0, "tebibytes?|tib") \
    X(DATA_RATE, SI, 1, 1, 0, "bits per second|bps") \
    X(DATA_RATE, SI, 1, 1, 3, "kilobits?|kilobits? per second|kbps|kbit|kbit/s|k") \
    X(DATA_RATE, SI, 1, 1, 6, "megabits?|megabits? per second|mbps|mbit|mbit/s|megs?|mb") \
    X(DATA_RATE, SI, 1, 1, 9, "gigabits?|gigabits? per second|gbps|gbit|gbit/s|gigs?|gb") \
    X(FREQUENCY, SI, 1, 1, 0, "hertz|hz") \
    X(FREQUENCY, SI, 1, 1, 3, "kilohertz|khz") \
    X(FREQUENCY, SI, 1, 1, 6, "megahertz|mhz") \
    X(FREQUENCY, SI, 1, 1, 9, "gigahertz|ghz") \
    X(FREQUENCY, SI, 1, 1, 12, "terahertz|thz") \
    X(VOLTAGE, SI, 1, 1, 0, "volts?|v") \
    X(VOLTAGE, SI, 1, 1, -3, "millivolts?|mv") \
    X(VOLTAGE, SI, 1, 1, -6, "microvolts?|µv|μv") \
    X(VOLTAGE, SI, 1, 1, 3, "kilovolts?|kv") \
    X(CURRENT, SI, 1, 1, 0, "amps?|amperes?|a") \
    X(CURRENT, SI, 1, 1, -3, "milliamps?|milliamperes?|ma") \
    X(CURRENT, SI, 1, 1, -6, "microamps?|microamperes?|µa|μa|ua") \
    X(RESISTANCE, SI, 1, 1, 0, "ohms?|Ω") \
    X(RESISTANCE, SI, 1, 1, -3, "milliohms?") \
    X(RESISTANCE, SI, 1, 1, 3, "kilo?ohms?|kilo ohms?|kohms?|kΩ") \
    X(RESISTANCE, SI, 1, 1, 6, "mega?ohms?|mega ohms?|Mohms?|MΩ") \
    X(CAPACITANCE, SI, 1, 1, 0, "farads?|f") \
    X(CAPACITANCE, SI, 1, 1, -3, "millifarads?|mf") \
    X(CAPACITANCE, SI, 1, 1, -6, "microfarads?|µf|μf|uf") \
    X(CAPACITANCE, SI, 1, 1, -9, "nanofarads?|nf") \
    X(CAPACITANCE, SI, 1, 1, -12, "picofarads?|pf") \
    X(INDUCTANCE, SI, 1, 1, 0, "henrys?|henries|h") \
    X(INDUCTANCE, SI, 1, 1, -3, "millihenrys?|millihenries|mh") \
    X(INDUCTANCE, SI, 1, 1, -6, "microhenrys?|microhenries|µh|μh|uH") \
    X(CHARGE, SI, 1, 1, 0, "coulombs?|c") \
    X(CHARGE, SI, 1, 1, -3, "millicoulombs?|mc") \
    X(CHARGE, SI, 1, 1, -6, "microcoulombs?|µc|μc|uc") \
    X(CHARGE, SI, 1, 1, -9, "nanocoulombs?|nc") \
    X(CHARGE, OTHER, 36, 1, 2, "amp hours?|Ah") \
    X(CHARGE, OTHER, 36, 1, -1, "milliamp hours?|mah") \
    X(POWER, SI, 1, 1, 0, "watts?|w") \
    X(POWER, SI, 1, 1, 3, "kilowatts?|kw") \
    X(POWER, SI, 1, 1, 6, "megawatts?|Mw") \
    X(POWER, SI, 1, 1, -3, "milliwatts?|mw") \
    X(POWER, SI, 1, 1, -6, "microwatts?|µw|μw") \
    X(POWER, SI, 1, 1, 9, "gigawatts?|gw") \
    X(POWER, US, 7457, 1, -1, "horsepower|hp") \
    X(ENERGY, SI, 1, 1, 0, "joules?|j") \
    X(ENERGY, SI, 1, 1, 3, "kilojoules?|kj") \
    X(ENERGY, SI, 1, 1, 6, "megajoules?|Mj") \
    X(ENERGY, SI, 1, 1, -3, "millijoules?|mj") \
    X(ENERGY, OTHER, 36, 1, 2, "watt hours?|wh") \
    X(ENERGY, OTHER, 36, 1, 5, "kilowatt hours?|kwh") \
    X(ENERGY, OTHER, 36, 1, 8, "megawatt hours?|mwh") \
    X(ENERGY, OTHER, 36, 1, 11, "gigawatt hours?|gwh") \
    X(ENERGY, OTHER, 1602176634, 1, -28, "electronvolts?|electron volts?|ev") \
    X(ENERGY, OTHER, 1602176634, 1, -25, "keV") \
    X(ENERGY, OTHER, 1602176634, 1, -22, "Mev") \
    X(ENERGY, OTHER, 1602176634, 1, -19, "gev") \
    X(ENERGY, US, 4184, 1, 0, "calories?|kilocalories?|kcals?|cals?") \
    X(PRESSURE, SI, 1, 1, 0, "pascals?|pa") \
    X(PRESSURE, SI, 1, 1, 2, "hectopascals?|hpa|millibars?|mbar") \
    X(PRESSURE, SI, 1, 1, 3, "kilopascals?|kpa") \
    X(PRESSURE, SI, 1, 1, 5, "bar") \
    X(PRESSURE, SI, 1, 1, 6, "megapascals?|mpa") \
    X(PRESSURE, SI, 1, 1, 9, "gigapascals?|gpa") \
    X(PRESSURE, OTHER, 101325, 1, 0, "atmospheres?|atm") \
    X(PRESSURE, OTHER, 101325, 760, 0, "mmhg|mm hg|torr") \
    X(PRESSURE, US, 6894757, 1, -3, "psi") \
    X(FLUX_DENSITY, SI, 1, 1, 0, "teslas?|t") \
    X(FLUX_DENSITY, SI, 1, 1, -3, "milliteslas?|mT") \
    X(FLUX_DENSITY, SI, 1, 1, -4, "gauss") \
    X(FLUX_DENSITY, SI, 1, 1, -6, "microteslas?|µt|μt") \
    X(DOSE, SI, 1, 1, 0, "sieverts?|sv") \
    X(DOSE, SI, 1, 1, -3, "millisieverts?|msv") \
    X(DOSE, SI, 1, 1, -6, "microsieverts?|µsv|μsv|usv")
// clang-format on

#define NAMES(dimension, system, top, bottom, exponent, names) names ";"
#define SIZES(dimension, system, top, bottom, exponent, names) {top, bottom, exponent, ND_##dimension, system},

static const char unit_names[] = UNITS(NAMES);
static const struct __attribute__((packed)) {
    int64_t top;
    uint16_t bottom;
    int8_t exponent;
    uint8_t dimension, system;
} units[] = {{1, 1, 0, ND_NO_DIMENSION, SI}, UNITS(SIZES)};

nd_dimension nd_dimension_of(int unit) {
    return (nd_dimension)units[unit].dimension;
}

nd_dimension nd_wanted_dimension(const nd_want *want) {
    return want->unit == ND_DEGREE ? ND_TEMPERATURE : nd_dimension_of(want->unit);
}

__attribute__((noinline)) static nd_ratio size_of(int unit, bool binary) {
    if (binary && units[unit].dimension == ND_DATA && units[unit].system == SI)
        return nd_whole(INT64_C(1) << (units[unit].exponent / 3 * 10));
    return nd_ratio_of(units[unit].top, units[unit].bottom, units[unit].exponent);
}

static int lookup_name(const nd_scan *scan, int *at, nd_dimension preferred) {
    int first = *at, best = 0;
    for (nd_match match = {0}; nd_next_match(scan, first, unit_names, &match);) {
        int unit = match.row + 1;
        bool fitter = best && nd_dimension_of(unit) == preferred && nd_dimension_of(best) != preferred;
        if (match.end > *at || (match.end == *at && fitter)) *at = match.end, best = unit;
    }
    return best;
}

static int unit_of_size(nd_dimension dimension, nd_ratio size) {
    for (int unit = 1; unit < (int)ND_COUNT(units); unit++) {
        if (units[unit].dimension != dimension) continue;
        if (!nd_ratio_less(size, size_of(unit, false)) && !nd_ratio_less(size_of(unit, false), size)) return unit;
    }
    return 0;
}

/* The power that a unit is raised to. Without `bare`, the 2 of "5ft2" is left alone. */
static int read_power(const nd_scan *scan, int *at, bool bare) {
    int row = nd_lookup(scan, at, "^2|²|squared;^3|³|cubed");
    if (row < 0 && bare && nd_token_at(scan, *at).glued) row = nd_lookup(scan, at, "2;3");
    return row + 2;
}

/* A unit that is built on a length: "square feet", cm³, "miles an hour", m/s^2. */
static int lookup_derived(const nd_scan *scan, int *at, nd_dimension preferred) {
    int next = *at, power = nd_lookup(scan, &next, "square|sq.?;cubic|cu.?") + 2;
    nd_skip_hyphen(scan, &next);
    bool mark = nd_token_at(scan, next).kind == ND_TOKEN_MARK;
    int length = lookup_name(scan, &next, ND_LENGTH);
    if (mark || nd_dimension_of(length) != ND_LENGTH) return 0;
    if (power == 1)
        power = read_power(scan, &next, preferred != ND_TIME && (preferred != ND_LENGTH || length != ND_FOOT));

    nd_ratio size = size_of(length, false), square = nd_ratio_multiply(size, size);
    nd_dimension dimension = power == 2 ? ND_AREA : ND_VOLUME;
    if (power > 1) {
        size = power == 2 ? square : nd_ratio_multiply(nd_ratio_multiply(square, size), nd_whole(1000));
    } else {
        int time = nd_take(scan, &next, "per|/|an?") ? lookup_name(scan, &next, ND_TIME) : 0;
        if (nd_dimension_of(time) != ND_TIME) return 0;
        bool twice = read_power(scan, &next, true) == 2 || nd_take(scan, &next, "per second|/s");
        for (int i = 0; i <= twice; i++) size = nd_ratio_divide(size, size_of(time, false));
        dimension = twice ? ND_ACCELERATION : ND_SPEED;
    }
    int unit = unit_of_size(dimension, size);
    if (unit) *at = next;
    return unit;
}

/* The sign of "2 $5 coupons" belongs to the number after it. */
static bool leads_number(const nd_scan *scan, int at) {
    nd_token sign = nd_token_at(scan, at);
    if (!nd_take(scan, &at, ND_CURRENCY_SIGNS) || !nd_digit_count(scan, at)) return false;
    return nd_token_at(scan, at).glued || (sign.kind == ND_TOKEN_MARK && !sign.glued);
}

int nd_lookup_unit(const nd_scan *scan, int *at, nd_dimension preferred) {
    if (leads_number(scan, *at)) return 0;
    int unit = lookup_derived(scan, at, preferred);
    if (!unit) unit = lookup_name(scan, at, preferred);
    if (unit != ND_DEGREE) return unit;
    if (preferred == ND_ANGLE) return ND_ARC_DEGREE;
    int end = *at, scale = nd_lookup(scan, &end, "celsius|centigrade|celcius|c;fahrenheit|farenheit|f;kelvin|k");
    *at = end;
    return scale < 0 ? ND_DEGREE : ND_CELSIUS + scale;
}

int nd_lookup_divisor(const nd_scan *scan, int *at, nd_dimension preferred) {
    int next = *at, link = nd_lookup(scan, &next, "per|/;an?|each|every"), first = next;
    int unit = link < 0 ? 0 : nd_lookup_unit(scan, &next, preferred);
    if (!nd_dimension_of(unit) || (link == 1 && nd_unit_is_doubtful(scan, first, next))) return 0;
    if (nd_starts(scan, next, "ago|later|from now")) return 0;
    *at = next;
    return unit;
}

int nd_unit_of_symbol(const char *symbol, int said) {
    nd_dimension dimension = nd_dimension_of(said);
    /* Beside kilowatts, mw is mega. */
    if (!strcmp(symbol, "mw") && units[said].exponent > 0) symbol = "MW";
    nd_scan scan;
    nd_scan_text(&scan, nd_str_of(symbol));
    int unit = lookup_name(&scan, &(int){0}, dimension);
    /* Beside days or years, m may be months and min a minimum. */
    if (unit == ND_MINUTE && nd_unit_is_below(ND_HOUR, said)) return 0;
    return nd_dimension_of(unit) == dimension && dimension != ND_MONEY ? unit : 0;
}

bool nd_unit_is_doubtful(const nd_scan *scan, int first, int end) {
    nd_token token = nd_token_at(scan, first);
    if (end - first == 1 && token.kind == ND_TOKEN_WORD && token.end - token.start == 1) return true;
    return nd_follows(scan, end, "in|st|min|mo|ma|pa|ha|ev|teslas?|gpa|bar|gal|cal|rad|'|’|\"|”") && end - first <= 1;
}

int nd_minor_unit(int unit) {
    switch (unit) {
    case ND_HOUR: return ND_MINUTE;
    case ND_MINUTE: return ND_SECOND;
    case ND_CURRENCY: return ND_CENT;
    case ND_FOOT: return ND_INCH;
    case ND_STONE: return ND_POUND;
    case ND_POUND: return ND_OUNCE;
    case ND_METRE: return ND_CENTIMETRE;
    default: return 0;
    }
}

bool nd_unit_is_below(int a, int b) {
    return units[a].dimension == units[b].dimension && nd_ratio_less(size_of(a, false), size_of(b, false));
}

/* Where a temperature scale has absolute zero, negated. */
static nd_ratio zero_of(int unit) {
    return nd_ratio_of(unit == ND_CELSIUS ? 27315 : unit == ND_FAHRENHEIT ? 45967 : 0, 1, -2);
}

nd_ratio nd_convert(nd_ratio value, int from, int to, bool binary, bool *inexact) {
    if (from == to) return value;
    nd_ratio source = size_of(from, binary), target = size_of(to, binary);
    if (units[from].system != units[to].system) {
        *inexact = true;
    } else {
        /* A month is 30 days, but a twelfth of a year. */
        nd_ratio twelfth = nd_ratio_divide(size_of(ND_YEAR, false), nd_whole(12));
        if (from == ND_MONTH) source = twelfth;
        if (to == ND_MONTH) target = twelfth;
    }
    value = nd_ratio_multiply(nd_ratio_add(value, zero_of(from)), nd_ratio_divide(source, target));
    return nd_ratio_add(value, nd_ratio_multiply(zero_of(to), nd_whole(-1)));
}
