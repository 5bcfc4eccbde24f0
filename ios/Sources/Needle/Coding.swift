import Foundation

/// How an app's own types cross to and from the core's JSON.
enum Coding {
    static func encode(_ value: some Encodable) throws -> Data {
        let encoder = JSONEncoder()
        encoder.outputFormatting = [.sortedKeys, .withoutEscapingSlashes]
        encoder.dateEncodingStrategy = .custom { date, encoder in
            try Date.ISO8601FormatStyle(timeZoneSeparator: .colon, timeZone: .current).format(date).encode(to: encoder)
        }
        return try encoder.encode(value)
    }

    static func decode<Value: Decodable>(_ type: Value.Type, from json: Data) throws -> Value {
        let decoder = JSONDecoder()
        decoder.dateDecodingStrategy = .custom { try date(from: $0) }
        return try decoder.decode(type, from: json)
    }

    /// What a person says is local time, with no offset. A date that came from a tool's result may have one.
    private static func date(from decoder: any Decoder) throws -> Date {
        let text = try String(from: decoder)
        let day = Date.ISO8601FormatStyle(timeZone: .current).year().month().day()
        let styles = [
            Date.ISO8601FormatStyle(includingFractionalSeconds: true), Date.ISO8601FormatStyle(),
            day.time(includingFractionalSeconds: false), day,
        ]
        for style in styles {
            if let date = try? style.parse(text) { return date }
        }
        throw DecodingError.dataCorrupted(
            .init(codingPath: decoder.codingPath, debugDescription: "'\(text)' is not a date or a date and time"))
    }
}
