# The block design of every overlay. It has one clock and one reset.
#
#   ps HPM0 -- control_bus -+- design_id    0xA0000000
#                           +- interrupts   0xA0010000
#                           +- each IP      0xA0020000, 0xA0030000, ...
#   each IP -- memory_bus -- ps HP0
#   each IP -- interrupt_lines -- interrupts -- ps IRQ0
#
# All is wired by hand, because the automation rules differ between releases.

set ::FIRST_ADDRESS 0xA0000000
set ::ADDRESS_STEP 0x10000
# Of a SmartConnect.
set ::MAX_MASTERS 16

# The catalogue's newest version of an IP, or nothing.
proc newest_ip {name} {
    return [lindex [lsort -dictionary [get_ipdefs -quiet -all $name:*]] end]
}

proc add_cell {cell name} {
    set vlnv [newest_ip $name]
    if {$vlnv eq ""} {
        error "the IP catalogue has no $name"
    }
    create_bd_cell -type ip -vlnv $vlnv $cell
}

proc configure {cell parameters} {
    set properties {}
    foreach {name value} $parameters {
        lappend properties CONFIG.$name $value
    }
    set_property -dict $properties [get_bd_cells $cell]
}

proc join_pins {from to} {
    connect_bd_net [get_bd_pins $from] [get_bd_pins $to]
}

proc join_buses {master slave} {
    connect_bd_intf_net [get_bd_intf_pins $master] [get_bd_intf_pins $slave]
}

# As names, and not as the tool's objects.
proc buses_of {cell pattern} {
    set names {}
    foreach bus [get_bd_intf_pins $cell/$pattern] {
        lappend names $cell/[get_property NAME $bus]
    }
    return [lsort $names]
}

proc clock_and_reset {cell clock reset} {
    join_pins ps/pl_clk0 $cell/$clock
    join_pins reset/peripheral_aresetn $cell/$reset
}

proc add_processor {mhz} {
    add_cell ps xilinx.com:ip:zynq_ultra_ps_e
    apply_bd_automation -rule xilinx.com:bd_rule:zynq_ultra_ps_e \
        -config {apply_board_preset 1} [get_bd_cells ps]
    # M_AXI_GP0 is HPM0, and S_AXI_GP2 is HP0. PYNQ applies only the clock's divisors, and takes
    # the source to be IOPLL. Rounding up gives the wanted divisor whether Vivado picks the nearest
    # clock or the next below.
    configure ps {
        PSU__USE__M_AXI_GP0 1
        PSU__USE__M_AXI_GP1 0
        PSU__USE__M_AXI_GP2 0
        PSU__USE__S_AXI_GP2 1
        PSU__USE__IRQ0 1
        PSU__FPGA_PL0_ENABLE 1
        PSU__FPGA_PL1_ENABLE 0
        PSU__CRL_APB__PL0_REF_CTRL__SRCSEL IOPLL
    }
    # The device tree overlay, from flow/pqflow/vendor/device_tree.py, sets the same widths.
    configure ps {PSU__MAXIGP0__DATA_WIDTH 128 PSU__SAXIGP2__DATA_WIDTH 128}
    if {[llength $::settings(console)]} {
        configure ps $::settings(console)
    }
    set request [format %.2f [expr {ceil($mhz * 100) / 100}]]
    configure ps [list PSU__CRL_APB__PL0_REF_CTRL__FREQMHZ $request]
    set actual [get_property CONFIG.PSU__CRL_APB__PL0_REF_CTRL__ACT_FREQMHZ [get_bd_cells ps]]
    if {abs($actual / $mhz - 1) > 0.001} {
        error "the board's preset gives a clock of $actual MHz where $request MHz was asked for"
    }
    join_pins ps/pl_clk0 ps/maxihpm0_fpd_aclk
    join_pins ps/pl_clk0 ps/saxihp0_fpd_aclk

    add_cell reset xilinx.com:ip:proc_sys_reset
    join_pins ps/pl_clk0 reset/slowest_sync_clk
    join_pins ps/pl_resetn0 reset/ext_reset_in
}

# A constant that the driver reads back, to know that the .hwh describes the loaded bitstream.
proc add_design_id {value} {
    add_cell design_id xilinx.com:ip:axi_gpio
    configure design_id {C_IS_DUAL 1 C_ALL_OUTPUTS 1 C_ALL_INPUTS_2 1}
    configure design_id [list C_DOUT_DEFAULT $value]
    join_pins design_id/gpio_io_o design_id/gpio2_io_i
    clock_and_reset design_id s_axi_aclk s_axi_aresetn
}

proc add_interrupts {cells} {
    # PYNQ 3.0 traces interrupts through xlconcat, which AMD is retiring in favour of ilconcat.
    if {[newest_ip xilinx.com:ip:xlconcat] ne ""} {
        add_cell interrupt_lines xilinx.com:ip:xlconcat
    } else {
        create_bd_cell -type inline_hdl -vlnv xilinx.com:inline_hdl:ilconcat interrupt_lines
    }
    configure interrupt_lines [list NUM_PORTS [llength $cells]]
    set index 0
    foreach cell $cells {
        join_pins $cell/interrupt interrupt_lines/In$index
        incr index
    }
    add_cell interrupts xilinx.com:ip:axi_intc
    # A single wire, in place of MicroBlaze's interrupt bus.
    configure interrupts {C_IRQ_CONNECTION 1}
    clock_and_reset interrupts s_axi_aclk s_axi_aresetn
    join_pins interrupt_lines/dout interrupts/intr
    join_pins interrupts/irq ps/pl_ps_irq0
}

proc add_bus {cell masters slaves} {
    add_cell $cell xilinx.com:ip:smartconnect
    configure $cell [list NUM_SI [llength $masters] NUM_MI [llength $slaves]]
    clock_and_reset $cell aclk aresetn
    set index 0
    foreach master $masters {
        join_buses $master [format %s/S%02d_AXI $cell $index]
        incr index
    }
    set index 0
    foreach slave $slaves {
        join_buses [format %s/M%02d_AXI $cell $index] $slave
        incr index
    }
}

proc map_registers {slaves} {
    set address $::FIRST_ADDRESS
    foreach slave $slaves {
        assign_bd_address -offset [format 0x%08X $address] -range 64K \
            -target_address_space [get_bd_addr_spaces ps/Data] \
            [get_bd_addr_segs -of_objects [get_bd_intf_pins $slave]]
        incr address $::ADDRESS_STEP
    }
}

# Each master of an IP reaches all of DDR, and not the flash or the on-chip memory.
proc map_memory {cell} {
    foreach space [get_bd_addr_spaces -of_objects [get_bd_cells $cell]] {
        foreach segment [get_bd_addr_segs ps/SAXIGP2/*] {
            if {[get_property NAME $segment] in $::settings(memories)} {
                assign_bd_address -target_address_space $space $segment
            } else {
                exclude_bd_addr_seg -target_address_space $space $segment
            }
        }
    }
}

proc create_block_design {} {
    # The name of each cell, and then that of its IP.
    set instances $::settings(instances)
    create_bd_design system
    add_processor $::settings(clock_mhz)
    add_design_id $::settings(design_id)
    set slaves {design_id/S_AXI interrupts/s_axi}
    set masters {}
    foreach {cell top} $instances {
        add_cell $cell xilinx.com:hls:$top
        clock_and_reset $cell ap_clk ap_rst_n
        # Each port is named after its bundle. flow/pqflow/vendor/ip.py has seen to one slave.
        lappend slaves {*}[buses_of $cell s_axi_*]
        lappend masters {*}[buses_of $cell m_axi_*]
    }
    if {[llength $masters] > $::MAX_MASTERS} {
        error "the memory bus takes $::MAX_MASTERS m_axi bundles, not [llength $masters]"
    }
    add_interrupts [dict keys $instances]
    add_bus control_bus ps/M_AXI_HPM0_FPD $slaves
    add_bus memory_bus $masters ps/S_AXI_HP0_FPD
    map_registers $slaves
    foreach cell [dict keys $instances] {
        map_memory $cell
    }
    validate_bd_design
    save_bd_design
}
