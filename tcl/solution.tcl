# The project and solution that every Vitis HLS stage opens. Only commands and options that exist
# from 2022.2 on belong here: one that a release does not know ends the run.

# With `start` fresh, earlier results are discarded; with kept, they stay for this stage to use.
proc open_kernel {project start} {
    global settings
    set reset [dict get {fresh -reset kept {}} $start]
    open_project {*}$reset $project
    set_top $settings(top)
    # add_files reads its last word as a list of files.
    foreach {file flags} $settings(sources) {
        add_files -cflags $flags [list $file]
    }
    foreach {file flags} $settings(bench_sources) {
        add_files -tb -cflags $flags [list $file]
    }
    # Each file or folder is copied, under its own name, to where the bench runs.
    foreach data $settings(bench_data) {
        add_files -tb [list $data]
    }
    open_solution {*}$reset -flow_target vivado solution
    set_part $settings(part)
    create_clock -period $settings(period_ns) -name default
    set_clock_uncertainty $settings(uncertainty)

    # A loop is pipelined only if the source says so, as in the open flow.
    config_compile -pipeline_loops 0
    # Linux puts buffers above 4 GiB, and the guide's editions disagree about this default.
    config_interface -m_axi_addr64=true
    foreach {operator implementation latency} $settings(operators) {
        config_op $operator -impl $implementation -latency $latency
    }
    add_interfaces
}

# For a kernel without interface pragmas: the two ports that the project's own IPs have,
# and one more for each stream.
proc add_interfaces {} {
    global settings
    if {!$settings(needs_interfaces)} {
        return
    }
    set top $settings(top)
    set depth {}
    if {$settings(depth) ne ""} {
        set depth [list -depth $settings(depth)]
    }
    foreach pointer $settings(pointers) {
        set_directive_interface -mode m_axi -bundle gmem -offset slave {*}$depth $top $pointer
    }
    foreach stream $settings(streams) {
        set_directive_interface -mode axis $top $stream
    }
    foreach argument $settings(arguments) {
        set_directive_interface -mode s_axilite -bundle control $top $argument
    }
    set_directive_interface -mode s_axilite -bundle control $top
}
