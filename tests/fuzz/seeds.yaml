# Inputs that each target starts from. scripts/fuzz.py also makes the target a dictionary of their words.
conversation:
  - |
    [{"name":"find","description":"a contact"},{"name":"text","parameters":{"properties":{"contact_id":{"type":"integer"},"at":{"format":"date-time"}},"required":["contact_id"]}}]
    ?find and text
    s[{"id":7}]
    ?at 6:30
    rtext it tomorrow
    >{"id":"8"}
    >null
  - |
    {"name":"order","parameters":{"properties":{"n":{"type":"array","items":{"type":"number"}},"item":{"type":"array","items":{"properties":{"id":{"pattern":"^a"},"on":{"type":"boolean"}}}}}}}
    ea 5, "b" 2k
    flocation: city
    aorder ten
    >true
    x
    t🦊 é
    0
  - |
    {"name":"set","parameters":{"properties":{"time":{"format":"time"},"to":{"properties":{"level":{"enum":["a",1,null]}}}},"required":["time"]}}
    ?set 7 pm
    ?at five
    ?in 2 hours
    ?{"error":1}
facts:
  - "date: 2027-03-09 Tue 14:30; locale: en-US; location: garage"
  - "date: 2028-02-29T23:59:59+01:00\nlocale: zh-Hant-TW\nbattery: 80%"
json:
  - '{"a":[1,-2.5e3,true,false,null],"b":"\u00e9\ud83e\udd8a\n"}'
model:
  - "\x32\0\0\0\0\0\0\0{\"__metadata__\":{\"needle\":\"{\\\"format_version\\\":1}\"}}"
  - "\0\0é1"
pattern:
  - "^(?:[A-Z]{2}|\\d+)\\w*?$\nAB12"
schema:
  - |-
    [{"name":"a","parameters":{"$defs":{"n":{"type":"integer","minimum":1,"multipleOf":2}},"properties":{"b":{"anyOf":[{"$ref":"#/$defs/n"},{"enum":["x",null]}]},"c":{"type":"array","items":{"format":"email"},"uniqueItems":true}},"required":["b"]}}]
    {"b":2,"c":["a@example.org"]}
values:
  - "\x01\0\x60\0\0\0in seconds\nan hour and a quarter"
  - "\x05\0\x60\0\0\0\ntomorrow at half past nine"
wordpiece:
  - "Zoë's café, 한국어 中文 🦊\u200d\u0301 [SEP] unaffable"
