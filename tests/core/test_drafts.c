/* Assembling, chaining, amending and rescheduling, on drafts that are built by hand. */
#include "agents.h"

#include "agent/amend.h"
#include "agent/chain.h"

#define TOOL(name, description, properties, required)                                                                  \
    "{'name':'" name "','description':'" description "','parameters':{'properties':{" properties                       \
    "},'required':[" required "]}},"
#define BY_NAME(name, description) TOOL(name, description, "'name':{}", "")

// clang-format off
static const char TOOLS[] = "["
    BY_NAME("find_contact", "Returns the id and the email.")
    BY_NAME("find_account", "")
    BY_NAME("get_weather", "")
    BY_NAME("get_balance", "The amount in an account.")
    BY_NAME("list_notes", "")
    TOOL("find_order", "", "'contact_id':{}", "'contact_id'")
    TOOL("cancel_order", "", "'order_id':{'type':'integer'}", "'order_id'")
    TOOL("text", "", "'contact_id':{},'body':{}", "'contact_id'")
    TOOL("ping", "", "'recipient_id':{}", "'recipient_id'")
    TOOL("mail", "", "'email':{'format':'email'}", "'email'")
    TOOL("delete_note", "", "'id':{}", "'id'")
    TOOL("transfer", "", "'from_account_id':{},'to_account_id':{}", "'from_account_id','to_account_id'")
    TOOL("pay", "", "'to':{},'amount':{'type':'number','maximum':100}", "'to','amount'")
    TOOL("meet", "", "'when':{'format':'date-time'},'time':{'format':'time'}", "")
    TOOL("ship", "",
         "'v':{'const':2},'note':{'type':['string','null']},'tags':{'type':'array','items':{},'maxItems':2},"
         "'to':{'properties':{'city':{},'zip':{'pattern':'^[0-9]+$'}},'required':['city']},"
         "'lines':{'type':'array','items':{'properties':{'sku':{},'n':{'type':'integer'}},'required':['sku']}}",
         "'v','note'")
    "{'name':'rest'}]";
// clang-format on

static nd_arena arena;
static nd_catalogue catalogue;
static nd_form forms[32];
static atomic_bool cancel;
static nd_work work = {.scratch = &arena, .kept = &arena, .cancel = &cancel, .setting.now = {2027, 3, 9, 14, 30, 0}};

static int slot_of(const nd_draft *draft, nd_str path) {
    int slot = 0;
    while (!nd_str_equal(draft->form->slots[slot].path, path)) slot++;
    return slot;
}

/* From [[tool, [path, value, item or words]...]...]. A tool's name may start with ! if it is negated, or ^ if it
 * amends. A null value is an ambiguous one. */
static nd_draft *drafts_of(const char *outline) {
    nd_draft *drafts = NULL, **link = &drafts;
    const nd_json *calls = nd_json_parse(&arena, nd_str_of(json(outline)), NULL);
    ND_JSON_EACH(call, calls) {
        nd_draft *draft = *link = ND_NEW(&arena, nd_draft, 1);
        const char *name = call->first->text.data;
        draft->negated = *name == '!', draft->amends = *name == '^';
        for (draft->form = forms; !nd_str_is(draft->form->tool->name, name + !nd_is_alpha(*name));) draft->form++;
        for (const nd_json *given = call->first->next; given; given = given->next) {
            nd_json *value = given->first->next;
            nd_draft_add(&arena, draft,
                         &(nd_filler){.slot = slot_of(draft, given->first->text),
                                      .option = -1,
                                      .item = value->next ? (int)value->next->number : 0,
                                      .value = value->type == ND_JSON_NULL ? NULL : value,
                                      .trouble = ND_AMBIGUOUS,
                                      .words = given->last->text});
        }
        link = &draft->next;
    }
    return drafts;
}

static nd_draft *settled(nd_draft *drafts) {
    for (nd_draft *draft = drafts; draft; draft = draft->next) nd_draft_assemble(&arena, &arena, draft);
    nd_chain_link(&arena, drafts);
    return drafts;
}

static nd_draft *supplied(nd_draft *drafts, const char *results) {
    nd_chain_supply(&arena, &arena, drafts, nd_json_parse(&arena, nd_str_of(json(results)), NULL));
    return drafts;
}

/* Each draft that is not answered: its arguments, or why it has none, and ^ if it amends. */
static void check_drafts(const nd_draft *drafts, const char *expected, int line) {
    static const char *const reasons[] = {"", "missing", "ambiguous", "invalid", "negated", "unsure", "declined"};
    nd_buffer actual = {0};
    for (; drafts; drafts = drafts->next) {
        if (drafts->stage == ND_ANSWERED) continue;
        nd_buffer_text(&actual, actual.length ? " " : "");
        nd_buffer_text(&actual, drafts->amends ? "^" : "");
        nd_buffer_text(&actual, drafts->stage == ND_WAITING ? "waits" : reasons[drafts->reason]);
        nd_json_write(&actual, drafts->stage == ND_PROPOSED ? drafts->arguments : drafts->fields);
    }
    nd_buffer_char(&actual, '\0');
    CHECK_THAT(!strcmp(actual.data, json(expected)), "line %d: expected %s, not %s", line, expected, actual.data);
    nd_buffer_free(&actual);
}

#define ASSEMBLES(outline, expected) check_drafts(settled(drafts_of(outline)), expected, __LINE__)
#define SUPPLIES(outline, results, expected)                                                                           \
    check_drafts(supplied(settled(drafts_of(outline)), results), expected, __LINE__)

static void test_assembly(void) {
    ASSEMBLES("[['rest'],['ship']]", "{} {'v':2,'note':null}");
    ASSEMBLES("[['pay',['amount',5],['to','Ana']]]", "{'to':'Ana','amount':5}");
    ASSEMBLES("[['pay']]", "missing['to','amount']");
    ASSEMBLES("[['pay',['amount',101]]]", "invalid['amount']");
    ASSEMBLES("[['pay',['to','Ana'],['amount',null]]]", "ambiguous['amount']");
    ASSEMBLES("[['!pay',['amount',101]]]", "negated[]");
    ASSEMBLES("[['ship',['tags','a'],['tags','b'],['to.city','Oslo']]]",
              "{'v':2,'note':null,'tags':['a','b'],'to':{'city':'Oslo'}}");
    ASSEMBLES("[['ship',['tags','a'],['tags','b'],['tags','c']]]", "invalid['tags']");
    ASSEMBLES("[['ship',['to.zip','12']]]", "missing['to.city']");
    ASSEMBLES("[['ship',['to.city','Oslo'],['to.zip','x']]]", "invalid['to.zip']");
    ASSEMBLES("[['ship',['lines.sku','b',3],['lines.sku','a',0],['lines.n',2,3]]]",
              "{'v':2,'note':null,'lines':[{'sku':'a'},{'sku':'b','n':2}]}");
    ASSEMBLES("[['ship',['lines.sku','a',0],['lines.n',2,1]]]", "missing['lines.1.sku']");
}

static void test_what_waits(void) {
    ASSEMBLES("[['text'],['find_contact']]", "waits['contact_id'] {}");
    ASSEMBLES("[['cancel_order'],['find_order'],['find_contact']]", "waits['order_id'] waits['contact_id'] {}");
    ASSEMBLES("[['cancel_order'],['find_order']]", "missing['order_id'] missing['contact_id']");
    ASSEMBLES("[['!find_contact'],['text']]", "negated[] missing['contact_id']");
    ASSEMBLES("[['get_balance'],['pay',['to','Ana']]]", "{} missing['amount']");
    ASSEMBLES("[['get_weather'],['delete_note']]", "{} missing['id']");
}

static void test_what_a_result_supplies(void) {
    static const char text[] = "[['find_contact'],['text']]";
    SUPPLIES(text, "[{'id':1,'contactId':2}]", "{'contact_id':'2'}");
    SUPPLIES(text, "[{'employer':{'id':1},'id':2,'body':'x'}]", "{'contact_id':'2'}");
    SUPPLIES(text, "[{'matches':[{'id':1},{'id':1}]}]", "{'contact_id':'1'}");
    SUPPLIES(text, "[[{'id':1},{'id':2}]]", "ambiguous['contact_id']");
    SUPPLIES(text, "[{'error':'offline','id':1}]", "missing['contact_id']");
    SUPPLIES(text, "[{'error':null,'id':1}]", "{'contact_id':'1'}");
    SUPPLIES(text, "['not found']", "missing['contact_id']");
    SUPPLIES("[['find_contact'],['ping']]", "[{'id':'c'}]", "{'recipient_id':'c'}");
    SUPPLIES("[['list_notes'],['delete_note']]", "[[{'id':'n'}]]", "{'id':'n'}");
    SUPPLIES("[['find_contact'],['mail']]", "[{'email':'none'}]", "invalid['email']");
    SUPPLIES("[['find_contact'],['mail']]", "[[{'email':null},{'email':'a@example.org'}]]", "ambiguous['email']");
}

static void test_an_id_goes_only_where_it_belongs(void) {
    SUPPLIES("[['find_contact'],['cancel_order']]", "[{'id':1}]", "missing['order_id']");
    SUPPLIES("[['find_contact'],['cancel_order']]", "[{'id':1,'order_id':'9007199254740993'}]",
             "{'order_id':9007199254740993}");
    SUPPLIES("[['get_weather'],['list_notes'],['delete_note']]", "[{'id':1},[]]", "missing['id']");
    SUPPLIES("[['find_account'],['transfer']]", "[{'id':1}]", "ambiguous['to_account_id']");

    nd_draft *three = supplied(settled(drafts_of("[['find_contact'],['find_order'],['cancel_order']]")), "[{'id':1}]");
    check_drafts(three, "{'contact_id':'1'} waits['order_id']", __LINE__);
    check_drafts(supplied(three, "[{'id':2}]"), "{'order_id':2}", __LINE__);
}

static void test_look_ups_pair_up(void) {
    static const char two[] = "[['find_contact'],['text',['body','a']],['find_contact'],['text',['body','b']]]";
    SUPPLIES(two, "[{'id':1},{'id':2}]", "{'contact_id':'1','body':'a'} {'contact_id':'2','body':'b'}");
    SUPPLIES(two, "[[],{'id':2}]", "missing['contact_id'] {'contact_id':'2','body':'b'}");
    SUPPLIES("[['!find_contact'],['text'],['find_contact'],['text']]", "[{'id':2}]",
             "negated[] missing['contact_id'] {'contact_id':'2'}");
    SUPPLIES("[['text',['contact_id','0']],['find_contact'],['text'],['find_contact'],['text']]",
             "[null,{'id':1},{'id':2}]", "{'contact_id':'1'} {'contact_id':'2'}");
    SUPPLIES("[['find_contact'],['text'],['text']]", "[{'id':1}]", "{'contact_id':'1'} {'contact_id':'1'}");
    SUPPLIES("[['find_contact'],['find_contact'],['text']]", "[{'id':1},[]]", "ambiguous['contact_id']");
}

static nd_draft *amended(const nd_draft *before, const char *outline) {
    nd_draft *drafts = drafts_of(outline);
    nd_amend(&work, before, drafts);
    return settled(drafts);
}

#define AMENDS(before, outline, expected) check_drafts(amended(settled(drafts_of(before)), outline), expected, __LINE__)

static void test_amendments(void) {
    static const char two[] = "[['pay',['to','Ana'],['amount',5]],['pay',['to','Ben'],['amount',6]]]";
    AMENDS(two, "[['^pay',['amount',7]]]", "^{'to':'Ben','amount':7}");
    AMENDS(two, "[['^pay',['to','Ana']]]", "^{'to':'Ana','amount':5}");
    AMENDS(two, "[['pay',['amount',7]]]", "missing['to']");
    AMENDS(two, "[['^rest']]", "^{}");
    AMENDS("[['pay',['to','Ana']],['pay',['to','Ben'],['amount',6]]]", "[['^pay',['amount',7]]]",
           "{'to':'Ana','amount':7}");
    AMENDS("[['pay',['to','Ana'],['amount',900]]]", "[['^pay',['amount',90]]]", "{'to':'Ana','amount':90}");
    AMENDS("[['rest'],['pay',['to','Ana']]]", "[['rest'],['^pay',['amount',7]]]", "^{} {'to':'Ana','amount':7}");
    AMENDS("[['ship',['tags','a'],['tags','b'],['lines.sku','x',0],['lines.n',2,0]]]",
           "[['^ship',['lines.sku','y',0]]]", "^{'v':2,'note':null,'tags':['a','b'],'lines':[{'sku':'y'}]}");

    /* A call that was made is not forgotten when an amendment to it is withheld. */
    nd_draft *held = amended(settled(drafts_of(two)), "[['^pay',['amount',900]]]");
    check_drafts(amended(held, "[['^pay',['amount',9]]]"), "^{'to':'Ben','amount':9}", __LINE__);

    /* The location replaces an argument only if the correction has nothing else to say. */
    nd_draft *here = drafts_of("[['^pay',['to','hall']]]"), *more = drafts_of("[['^pay',['to','hall'],['amount',7]]]");
    here->fillers->source = more->fillers->source = ND_FROM_FACT;
    nd_amend(&work, settled(drafts_of(two)), here), nd_amend(&work, settled(drafts_of(two)), more);
    check_drafts(settled(here), "^{'to':'hall','amount':6}", __LINE__);
    check_drafts(settled(more), "^{'to':'Ben','amount':7}", __LINE__);

    nd_draft *chain = supplied(settled(drafts_of("[['find_contact'],['text',['body','a']]]")), "[{'id':1}]");
    check_drafts(amended(chain, "[['^text',['body','b']]]"), "^{'contact_id':'1','body':'b'}", __LINE__);
    check_drafts(amended(chain, "[['^find_contact',['name','Ben']],['^text']]"), "^{'name':'Ben'} ^waits['contact_id']",
                 __LINE__);
}

static void test_rescheduling(void) {
    static const char friday[] = "[['meet',['when','2027-03-12T07:00:00','Friday at 7 am']]]";
    AMENDS(friday, "[['^meet',['when','2027-03-09T18:30:00','6:30']]]", "^{'when':'2027-03-12T06:30:00'}");
    AMENDS(friday, "[['^meet',['when','2027-03-09T18:30:00','6:30 pm']]]", "^{'when':'2027-03-12T18:30:00'}");
    AMENDS(friday, "[['^meet',['when','2027-03-10T21:00:00','tomorrow 9 pm']]]", "^{'when':'2027-03-10T21:00:00'}");
    AMENDS(friday, "[['^meet',['when','2027-03-09T16:30:00','in two hours']]]", "^{'when':'2027-03-09T16:30:00'}");
    AMENDS(friday, "[['^meet',['when',null,'Saturday']]]", "^{'when':'2027-03-13T07:00:00'}");
    AMENDS("[['meet',['when',null,'Friday']]]", "[['^meet',['when','2027-03-09T15:00:00','3 pm']]]",
           "{'when':'2027-03-12T15:00:00'}");
    AMENDS("[['meet',['when',null,'Friday']]]", "[['^meet',['when',null,'Saturday']]]", "ambiguous['when']");
    AMENDS("[['meet',['time','20:00:00']]]", "[['^meet',['time','08:15:00','8:15']]]", "^{'time':'20:15:00'}");
}

int main(void) {
    needle_error error;
    require(nd_catalogue_compile(&arena, nd_str_of(json(TOOLS)), &catalogue, &error), &error);
    for (size_t i = 0; i < catalogue.count; i++)
        require(nd_form_build(&arena, &catalogue.tools[i], &forms[i], &error), &error);
    test_assembly();
    test_what_waits();
    test_what_a_result_supplies();
    test_an_id_goes_only_where_it_belongs();
    test_look_ups_pair_up();
    test_amendments();
    test_rescheduling();
    CHECK(!arena.failed);
    nd_arena_free(&arena);
    return check_report();
}
