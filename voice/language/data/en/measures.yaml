# Numbers, units and dates.

ordinals:
  {first: 1, second: 2, third: 3, fourth: 4, fifth: 5, sixth: 6, seventh: 7, eighth: 8, ninth: 9, tenth: 10, eleventh: 11,
   twelfth: 12, thirteenth: 13, fourteenth: 14, fifteenth: 15, sixteenth: 16, seventeenth: 17, eighteenth: 18,
   nineteenth: 19, twentieth: 20, thirtieth: 30}
multipliers: {hundred: 100, thousand: 1000, million: 1000000, billion: 1000000000, trillion: 1000000000000}
# After an amount of money: $2M.
moneyMultipliers: {k: 1000, m: 1000000, b: 1000000000, bn: 1000000000}
minus: minus negative
# Words that stand for a number, and are only taken for one where a number is needed.
implied:
  {once: 1, twice: 2, double: 2, triple: 3, couple: 2, pair: 2, dozen: 12, single: 1, half: 0.5, rest: 0,
   annually: 1, yearly: 1, semiannually: 2, semi-annually: 2, quarterly: 4, monthly: 12}
# Before a unit of time, each is an amount of it.
amounts: {a: 1, an: 1, next: 1, last: 1, past: 1, coming: 1, upcoming: 1, every: 1, half a: 0.5, half an: 0.5, a quarter of an: 0.25}
andAHalf: and a half

# `names` are parameters that take such a quantity. Each unit has its size, where it converts, and how it is said.
dimensions:
  time:
    names: time duration period term timeout delay interval age length timeframe
    units:
      millisecond: [0.001, ms milliseconds millisecond]
      second: [1, s sec secs second seconds]
      minute: [60, min mins minute minutes]
      hour: [3600, h hr hrs hour hours]
      day: [86400, day days night nights]
      week: [604800, week weeks]
      month: [2592000, month months]
      year: [31104000, yr yrs year years]
      decade: [311040000, decade decades]
  length:
    names: distance length height width radius depth diameter altitude size base side wavelength
    units:
      millimeter: [0.001, mm millimeter millimeters millimetres]
      centimeter: [0.01, cm centimeter centimeters centimetres]
      meter: [1, m meter meters metre metres]
      kilometer: [1000, km kilometer kilometers kilometres]
      inch: [0.0254, inch inches]
      foot: [0.3048, ft foot feet]
      mile: [1609.344, mi mile miles]
  mass:
    names: mass weight
    units:
      milligram: [0.001, mg milligram milligrams]
      gram: [1, g gram grams]
      kilogram: [1000, kg kilo kilos kilogram kilograms]
      ounce: [28.349523125, oz ounce ounces]
      pound: [453.59237, lb lbs pound pounds]
  data:
    names: size memory storage
    units:
      byte: [1, byte bytes]
      kilobyte: [1000, kb kilobyte kilobytes]
      megabyte: [1000000, mb megabyte megabytes megs]
      gigabyte: [1000000000, gb gigabyte gigabytes gigs]
  volume:
    names: volume capacity
    units: {milliliter: [0.001, ml milliliter milliliters], liter: [1, l liter liters litres], cubic: [0, m^3 m³ cubic gallons]}
  money:
    names: amount price cost budget principal investment fee income revenue salary balance deposit payment value cash
    units: {money: [0, $ € £ ¥ dollar dollars usd euro euros eur gbp yen bucks]}
  share:
    names: rate percent percentage yield return probability ratio level discount brightness volume
    units: {percent: [0, "% percent percentage"]}
  speed: {names: speed velocity, units: {speed: [0, m/s km/h mph kph km/hr knots]}}
  acceleration: {names: acceleration gravity, units: {acceleration: [0, m/s^2 m/s² m/s2]}}
  temperature: {names: temperature, units: {degree: [0, degree degrees celsius fahrenheit kelvin k °c °f °]}}
  angle: {names: angle, units: {radian: [0, radian radians]}}
  frequency: {names: frequency, units: {hertz: [1, hz hertz], kilohertz: [1000, khz kilohertz]}}
  tempo: {names: tempo, units: {bpm: [0, bpm]}}
  area: {names: area, units: {square: [0, square sq sqft m^2 m² acres hectares]}}
  current: {names: current, units: {ampere: [0, amp amps ampere amperes]}}
  voltage: {names: voltage, units: {volt: [0, v volt volts]}}
  charge: {names: charge, units: {coulomb: [0, coulomb coulombs]}}
  force: {names: force, units: {newton: [0, newton newtons]}}
  pressure: {names: pressure, units: {pressure: [0, atm pa kpa psi bar pascal pascals]}}
  people: {names: party guests people group passengers adults seats, units: {person: [0, people persons guests adults]}}
yearNames: year season
countNames: number count limit top quantity results

months: [january jan, february feb, march mar, april apr, may, june jun, july jul, august aug, september sep sept,
         october oct, november nov, december dec]
weekdays: [monday, tuesday, wednesday, thursday, friday, saturday, sunday]
dateLists:
  near:
    "(today|tonight)": {ahead: 0}
    tomorrow: {ahead: 1}
    yesterday: {ahead: -1}
    "[the] day after tomorrow": {ahead: 2}
    "[the] day before yesterday": {ahead: -2}
  which: {"(this|next|this coming)": {back: false}, last: {back: true}}
  ago: {ago: {back: true}}
  half:
    "(am|a.m|a m|in the morning)": {afternoon: false}
    "(pm|p.m|p m|in the (afternoon|evening)|at night)": {afternoon: true}
  part: {morning: {afternoon: false}, "(afternoon|evening|night)": {afternoon: true}}
  noon: {"(noon|midday)": {hour: 12}, midnight: {hour: 0}}
  past: {half past: {minutes: 30}, "[a] quarter past": {minutes: 15}, "[a] quarter to": {minutes: -15}}
dateRules:
  day: >-
    ({month} [the] {number:day} [{number:year}]|[the] {number:day} [of] {month} [{number:year}]|{date:date}|
    {near} [{part}]|[{which}] {weekday} [{part}]|this {part})
  clock: "([{past}] {clock:clock} [o'clock] {half}|{clock:clock} o'clock|{past} {clock:clock}|{clock:clock} {number:minute} {half}|{time:clock}|{noon})"
moments:
  - "<day> [[at] <clock>|at {clock:clock}]"
  - "<clock> [[on] <day>]"
  - "(in {span:span}|{span:span} (from now|{ago}))"
# A bare hour is a time of day after one of these.
clockCues: at until till by
# How a description spells out a format, and what that is to strftime.
formatParts: {yyyy: "%Y", yy: "%y", mm: "%m", dd: "%d"}

# What these usually mean, where the standard names leave it open.
currencies: {dollar: USD, pound: GBP, sterling: GBP, rupee: INR, franc: CHF, won: KRW, yuan: CNY}
zones:
  {pacific: America/Los_Angeles, eastern: America/New_York, central: America/Chicago, california: America/Los_Angeles,
   san francisco: America/Los_Angeles, seattle: America/Los_Angeles, boston: America/New_York, beijing: Asia/Shanghai,
   delhi: Asia/Kolkata, mumbai: Asia/Kolkata, bangalore: Asia/Kolkata}
# Other names of cities: each one's name in GeoNames, and how it is written.
cities:
  {new york: [New York City, New York], nyc: [New York City, New York], la: [Los Angeles, Los Angeles],
   sf: [San Francisco, San Francisco], san fran: [San Francisco, San Francisco], vegas: [Las Vegas, Las Vegas],
   philly: [Philadelphia, Philadelphia], bengaluru: [Bangalore, Bengaluru], kyiv: [Kiev, Kyiv],
   washington: ["Washington, D.C.", Washington], washington dc: ["Washington, D.C.", Washington]}
# Other names of countries. The first for each is how it is written after a city.
countries: {UK: GB, England: GB, Scotland: GB, Wales: GB, Britain: GB, USA: US, America: US, UAE: AE}
states:
  {AL: Alabama, AK: Alaska, AZ: Arizona, AR: Arkansas, CA: California, CO: Colorado, CT: Connecticut, DE: Delaware,
   DC: District of Columbia, FL: Florida, GA: Georgia, HI: Hawaii, ID: Idaho, IL: Illinois, IN: Indiana, IA: Iowa, KS: Kansas,
   KY: Kentucky, LA: Louisiana, ME: Maine, MD: Maryland, MA: Massachusetts, MI: Michigan, MN: Minnesota, MS: Mississippi,
   MO: Missouri, MT: Montana, NE: Nebraska, NV: Nevada, NH: New Hampshire, NJ: New Jersey, NM: New Mexico, NY: New York,
   NC: North Carolina, ND: North Dakota, OH: Ohio, OK: Oklahoma, OR: Oregon, PA: Pennsylvania, RI: Rhode Island,
   SC: South Carolina, SD: South Dakota, TN: Tennessee, TX: Texas, UT: Utah, VT: Vermont, VA: Virginia, WA: Washington,
   WV: West Virginia, WI: Wisconsin, WY: Wyoming}
