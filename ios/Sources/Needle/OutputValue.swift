/// What can be read straight from the core's output.
protocol OutputValue: Sendable {
    init(from reader: inout OutputReader) throws
}

/// An object whose members are known. It reads them all, in the order in which the core writes them.
protocol OutputRecord: OutputValue {
    init(membersFrom reader: inout OutputReader) throws
}

extension OutputRecord {
    init(from reader: inout OutputReader) throws {
        try reader.expect("{")
        try self.init(membersFrom: &reader)
        try reader.expect("}")
    }
}

extension OutputValue where Self: RawRepresentable<String> {
    init(from reader: inout OutputReader) throws {
        guard let known = Self(rawValue: try reader.string()) else { throw reader.missing("a \(Self.self)") }
        self = known
    }
}

extension String: OutputValue {
    init(from reader: inout OutputReader) throws { self = try reader.string() }
}

extension Bool: OutputValue {
    init(from reader: inout OutputReader) throws { self = try reader.word(Self.init) }
}

extension Int: OutputValue {
    init(from reader: inout OutputReader) throws { self = try reader.word(Self.init) }
}

extension Double: OutputValue {
    init(from reader: inout OutputReader) throws { self = try reader.word(Self.init) }
}

extension Array: OutputValue where Element: OutputValue {
    init(from reader: inout OutputReader) throws {
        self.init()
        try reader.expect("[")
        while !reader.skip("]") {
            append(try Element(from: &reader))
            _ = reader.skip(",")
        }
    }
}

extension Dictionary: OutputValue where Key == String, Value: OutputValue {
    init(from reader: inout OutputReader) throws {
        self.init()
        try reader.expect("{")
        while !reader.skip("}") {
            let key = try reader.string()
            try reader.expect(":")
            self[key] = try Value(from: &reader)
            _ = reader.skip(",")
        }
    }
}

extension NeedleValue: OutputValue {
    init(from reader: inout OutputReader) throws {
        switch reader.current {
        case "{": self = .object(try Dictionary(from: &reader))
        case "[": self = .array(try Array(from: &reader))
        case "\"": self = .string(try reader.string())
        default: self = try reader.word(Self.scalar)
        }
    }

    private static func scalar(_ word: String) -> Self? {
        if word == "null" { return .null }
        if let value = Bool(word) { return .bool(value) }
        if let value = Int64(word) { return .integer(value) }
        if let value = UInt64(word) { return .unsigned(value) }
        return Double(word).map { abs($0) < 0x1p53 && $0 == $0.rounded() ? .integer(Int64($0)) : .number($0) }
    }
}
