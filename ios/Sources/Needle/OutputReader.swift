import Foundation

/// Reads the JSON that the core writes, which is valid and has no white space.
///
/// `JSONDecoder` alone would take most of the 5% that a binding may add to a request.
struct OutputReader {
    private let bytes: UnsafeRawBufferPointer
    private var offset = 0

    static func read(_ json: Data) throws -> NeedleValue {
        try json.withUnsafeBytes { (bytes: UnsafeRawBufferPointer) in
            var reader = OutputReader(bytes: bytes)
            return try reader.value()
        }
    }

    private var current: Unicode.Scalar? {
        offset < bytes.count ? Unicode.Scalar(bytes[offset]) : nil
    }

    private mutating func skip(_ mark: Unicode.Scalar) -> Bool {
        guard current == mark else { return false }
        offset += 1
        return true
    }

    private mutating func value() throws -> NeedleValue {
        if skip("{") {
            var members: [String: NeedleValue] = [:]
            while !skip("}") {
                let key = try string()
                _ = skip(":")
                members[key] = try value()
                _ = skip(",")
            }
            return .object(members)
        }
        if skip("[") {
            var items: [NeedleValue] = []
            while !skip("]") {
                items.append(try value())
                _ = skip(",")
            }
            return .array(items)
        }
        return try current == "\"" ? .string(string()) : word()
    }

    private mutating func string() throws -> String {
        let start = offset
        var hasEscapes = false
        offset += 1
        while try required(current) != "\"" {
            if skip("\\") { hasEscapes = true }
            offset += 1
        }
        offset += 1
        if hasEscapes { return try JSONDecoder().decode(String.self, from: Data(bytes[start..<offset])) }
        return text(start + 1..<offset - 1)
    }

    private mutating func word() throws -> NeedleValue {
        let start = offset
        while let mark = current, mark != ",", mark != "]", mark != "}" { offset += 1 }
        let word = text(start..<offset)
        if word == "null" { return .null }
        if let value = Bool(word) { return .bool(value) }
        if let value = Int64(word) { return .integer(value) }
        if let value = UInt64(word) { return .unsigned(value) }
        let value = try required(Double(word))
        return abs(value) < 0x1p53 && value == value.rounded() ? .integer(Int64(value)) : .number(value)
    }

    private func text(_ range: Range<Int>) -> String {
        String(decoding: UnsafeRawBufferPointer(rebasing: bytes[range]), as: UTF8.self)
    }
}

/// A part of the core's output that is always there.
func required<Value>(_ value: Value?) throws -> Value {
    guard let value else {
        throw DecodingError.valueNotFound(Value.self, .init(codingPath: [], debugDescription: "in the core's output"))
    }
    return value
}
