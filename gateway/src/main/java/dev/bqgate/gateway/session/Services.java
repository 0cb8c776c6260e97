package dev.bqgate.gateway.session;

import dev.bqgate.gateway.access.Callers;
import dev.bqgate.gateway.planner.Planner;
import dev.bqgate.gateway.procedure.Procedures;
import dev.bqgate.gateway.state.State;
import java.time.Clock;

/** The parts of a gateway that its sessions share. */
public record Services(
    Callers callers,
    Procedures procedures,
    Planner planner,
    State state,
    Activity activity,
    Clock clock) {}
