/* The inflow's entries in the table of models. */
#include "models/inflow/inflow.h"

#include "case/window.h"

/* A precursor has no fringe of its own, but gives the strip for one. */
static wr_status create(wr_flow *flow, void *self)
{
    wr_inflow *inflow = self;
    wr_term_slots *slots = &flow->slots;
    WR_TRY(wr_inflow_create(flow, slots->scalar.on ? &slots->scalar.value : NULL, inflow));
    slots->needs_pressure |= inflow->type != WR_INFLOW_NONE || flow->feeds;
    slots->constrained |= wr_fringe_blends(flow->config);
    slots->scalar.forced |= inflow->fields == WR_FRINGE_FIELDS;
    return flow->feeds ? wr_inflow_prepare_handover(inflow) : WR_OK;
}

static wr_model_input input(const void *self)
{
    const wr_inflow *inflow = self;
    return (wr_model_input){inflow->type == WR_INFLOW_BOX ? "the box of turbulence" : NULL,
                            inflow->box_digest};
}

static wr_status follow(void *self, const void *precursor)
{
    return wr_inflow_hand_over(precursor, self);
}

static wr_status add_force(void *self, const wr_clock *clock)
{
    return wr_inflow_before_projection(self, clock);
}

static wr_status constrain(void *self, const wr_clock *clock)
{
    return wr_inflow_after_projection(self, clock->dt);
}

static wr_status state(void *self, wr_state_io *io)
{
    wr_inflow *inflow = self;
    return inflow->type == WR_INFLOW_BOX && wr_state_has(io, "inflow")
               ? wr_pass_number(io->items, "inflow/box_position", &inflow->stream.position)
               : WR_OK;
}

const wr_model_kind wr_inflow_model = {.size = sizeof(wr_inflow),
                                       .create = create,
                                       .input = input,
                                       .follow = follow,
                                       .add_force = add_force,
                                       .constrain = constrain,
                                       .state = state};
