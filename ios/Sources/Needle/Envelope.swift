// The typed responses, from the core's output. Members are in the order of core/src/agent/envelope.c.

extension NeedleResponse: OutputRecord {
    init(membersFrom reader: inout OutputReader) throws {
        type = try reader.member("type")
        success = try reader.member("success")
        error = try reader.optionalMember("error")
        errorCode = try reader.optionalMember("error_code")
        functionCalls = try reader.member("function_calls")
        reasoning = try reader.member("reasoning")
        confidence = try reader.optionalMember("confidence")
        prefillTokensPerSecond = try reader.member("prefill_tps")
        decodeTokensPerSecond = try reader.member("decode_tps")
        peakMegabytes = try reader.member("peak_ram_mb")
        model = try reader.member("model")
        usage = try reader.member("usage")
        withheld = try reader.member("withheld")
        amends = try reader.member("amends")
        evidence = try reader.member("evidence")
        text = try reader.optionalMember("text")
        results = try reader.optionalMember("results")
    }
}

extension NeedleCall: OutputRecord {
    init(membersFrom reader: inout OutputReader) throws {
        name = try reader.member("name")
        arguments = try reader.member("arguments")
    }
}

extension NeedleResponse.Withheld: OutputRecord {
    init(membersFrom reader: inout OutputReader) throws {
        name = try reader.member("name")
        arguments = try reader.member("arguments")
        reason = try reader.member("reason")
        fields = try reader.member("fields")
    }
}

extension NeedleResponse.Evidence: OutputRecord {
    init(membersFrom reader: inout OutputReader) throws {
        source = try reader.member("source")
        text = try reader.member("text")
        start = try reader.optionalMember("start")
        end = try reader.optionalMember("end")
        probability = try reader.member("probability")
    }
}

extension NeedleResponse.ModelName: OutputRecord {
    init(membersFrom reader: inout OutputReader) throws {
        name = try reader.member("name")
        version = try reader.member("version")
    }
}

extension NeedleResponse.Usage: OutputRecord {
    init(membersFrom reader: inout OutputReader) throws {
        inputTokens = try reader.member("input_tokens")
        outputTokens = try reader.member("output_tokens")
        latencyMilliseconds = try reader.member("latency_ms")
    }
}

extension NeedleResponse.Kind: OutputValue {}
extension NeedleResponse.ErrorCode: OutputValue {}
extension NeedleResponse.Withheld.Reason: OutputValue {}
extension NeedleResponse.Evidence.Source: OutputValue {}
