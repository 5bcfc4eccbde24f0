import Foundation

/// Reads the JSON that the core writes, which is valid, has no white space, and has its members in a fixed order.
///
/// `JSONDecoder` alone would take most of the 5% that a binding may add to a request.
struct OutputReader {
    private let bytes: UnsafeRawBufferPointer
    private var offset = 0

    static func read<Value: OutputValue>(_ json: UnsafeRawBufferPointer) throws -> Value {
        var reader = OutputReader(bytes: json)
        return try Value(from: &reader)
    }

    /// The next member, which must have this key.
    mutating func member<Value: OutputValue>(_ key: StaticString) throws -> Value {
        guard let value: Value = try optionalMember(key) else { throw missing("the member \(key)") }
        return value
    }

    /// The next member, unless it has another key or is null.
    mutating func optionalMember<Value: OutputValue>(_ key: StaticString) throws -> Value? {
        let start = offset
        guard skip("\""), skip(key), skip("\":") else {
            offset = start
            return nil
        }
        defer { _ = skip(",") }
        return try skip("null") ? nil : Value(from: &self)
    }

    var current: Unicode.Scalar? {
        offset < bytes.count ? Unicode.Scalar(bytes[offset]) : nil
    }

    mutating func skip(_ text: StaticString) -> Bool {
        guard text.withUTF8Buffer({ bytes.dropFirst(offset).starts(with: $0) }) else { return false }
        offset += text.utf8CodeUnitCount
        return true
    }

    mutating func expect(_ text: StaticString) throws {
        guard skip(text) else { throw missing("'\(text)'") }
    }

    mutating func string() throws -> String {
        let start = offset
        var hasEscapes = false
        try expect("\"")
        while let mark = current, mark != "\"" {
            if mark == "\\" { hasEscapes = true }
            offset += mark == "\\" ? 2 : 1
        }
        try expect("\"")
        if hasEscapes { return try JSONDecoder().decode(String.self, from: Data(bytes[start..<offset])) }
        return text(start + 1..<offset - 1)
    }

    /// A number, a Boolean or null, as `parse` reads it.
    mutating func word<Value>(_ parse: (String) -> Value?) throws -> Value {
        let start = offset
        while let mark = current, mark != ",", mark != "]", mark != "}" { offset += 1 }
        guard let value = parse(text(start..<offset)) else { throw missing("a \(Value.self)") }
        return value
    }

    func missing(_ what: String) -> DecodingError {
        .dataCorrupted(.init(codingPath: [], debugDescription: "the core's output lacks \(what) at byte \(offset)"))
    }

    private func text(_ range: Range<Int>) -> String {
        String(decoding: UnsafeRawBufferPointer(rebasing: bytes[range]), as: UTF8.self)
    }
}
